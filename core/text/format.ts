// How counts and users' text are spelt in messages and reports. To spell one differently, define it
// here in place of its re-export: the original goes into signed verdicts.
export { formatCount, NOT_MEASURED, nameSome, percent, plural, quote } from "../kinds/wording.ts";
