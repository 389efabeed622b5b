/** Lays out each row of a table as labelled values that wrap. */
const stacked = (table: string): string => `
${table}, ${table} tbody { display: block } ${table} thead, ${table} td:not([data-label]) { display: none }
${table} tr { display: flex; flex-wrap: wrap; gap: 4px 18px; padding: 8px 0; border-top: 1px solid var(--line) }
${table} tr td[data-label] { min-width: 0; padding: 0; border: 0; text-align: left; white-space: normal }
${table} td::before { content: attr(data-label); display: block; color: var(--muted); font-size: 13px; font-weight: 400 }
${table} td:is(.wide, :first-child) { flex-basis: 100% } ${table} td:first-child { font-weight: 600 }
${table} td:first-child::before { display: inline; margin-right: 8px }`;

/** The one style sheet. The content security policy admits it by its digest, and nothing else. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --inset: #f1f3f6; --line: #dde1e7;
  --text: #171c24; --muted: #566070; --link: #1f56c9; --good: #136c36; --bad: #b91c2c;
  --unsure: #855400; --neutral: #2b56b3; --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --card: #151b24; --inset: #1e2631;
  --line: #2e3846; --text: #e7ecf2; --muted: #9ca8b8; --link: #84b1ff; --good: #56d183;
  --bad: #ff8d8d; --unsure: #ecb94a; --neutral: #8fb4ff } }
* { box-sizing: border-box; --tint: color-mix(in srgb, var(--tone) 10%, var(--card)) }
[hidden] { display: none !important }
body { --tone: var(--neutral); margin: 0; background: var(--page); color: var(--text);
  font: 15px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: break-word }
.good { --tone: var(--good) } .bad { --tone: var(--bad) }
.unsure { --tone: var(--unsure) } .neutral { --tone: var(--neutral) }
a { color: var(--link); text-underline-offset: 2px }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px }
h1, h2, h3, p, ul, ol, dl, dd, pre { margin: 0 }
h1, .hero h2 { font-size: 26px; line-height: 1.25; letter-spacing: -.015em; font-weight: 650 }
h2, h3 { font-size: 16px; font-weight: 650 }
code, pre { font: 13px/1.6 var(--mono) }
pre { padding: 10px 14px; border-radius: 8px; background: var(--inset); white-space: pre-wrap; overflow-wrap: anywhere }
small, .muted { color: var(--muted); font-size: 13.5px }
svg { display: block; overflow: visible } img { max-width: 100%; object-fit: contain }
header { background: var(--card); border-bottom: 1px solid var(--line) }
header > *, main, footer { max-width: 1040px; margin: 0 auto; padding: 12px 20px }
header ol, .row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; list-style: none; padding: 0 }
.row > * { min-width: 0 }
header li { min-width: 0; max-width: 100%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; padding: 4px; margin: -4px }
header li + li::before { content: "/"; margin-right: 10px; color: var(--muted) }
header a { color: inherit; text-decoration: none } header a:hover { text-decoration: underline }
header svg { display: inline; vertical-align: -5px; margin-right: 8px }
main { padding-top: 24px }
footer .row { column-gap: 20px } footer { padding-bottom: 36px; color: var(--muted); font-size: 13.5px }
main, .card, .stack, .results { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; align-content: start }
main, .results { gap: 16px } .results { outline: 0; scroll-margin-top: 150px } .results:empty { margin-top: -16px } .stack { gap: 8px }
.card { padding: 20px 22px; background: var(--card); border: 1px solid var(--line); border-radius: 12px }
.hero { border-top: 4px solid var(--tone); gap: 14px }
.lead { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 12px 36px; align-items: start }
.figure { text-align: right; max-width: 260px }
.figure b { display: block; font-size: 42px; line-height: 1.1; letter-spacing: -.03em; color: var(--tone) }
.figure small { display: block } .figure.long b { font-size: 26px }
.hero > .stack { border-top: 1px solid var(--line); padding-top: 14px }
.hero ul:not(.row), .prose ul { padding-left: 20px }
.pill, .chip { display: inline-block; padding: 2px 10px; border-radius: 99px; font-size: 13px; font-weight: 600;
  color: var(--tone); background: var(--tint); text-decoration: none }
.pill { white-space: nowrap; border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)) }
.pill svg { display: inline; vertical-align: -1px; margin-right: 6px }
.chip.none { --tone: var(--muted); font-weight: 400 } a.chip:hover { text-decoration: underline }
.mark { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.toned { color: var(--tone); font-weight: 600 }
.warning { padding: 11px 16px; border-radius: 8px; border-left: 4px solid var(--tone); background: var(--tint) }
.caveat { font-size: 13.5px; padding-left: 10px; border-left: 3px solid var(--tone) }
.facts { display: flex; flex-wrap: wrap; gap: 14px 40px }
.facts dt { color: var(--muted); font-size: 13.5px } .facts dd { font-size: 19px; font-weight: 600 }
.pairs div { display: grid; grid-template-columns: 170px minmax(0, 1fr); gap: 0 16px; padding: 5px 0 }
.pairs dt, .absent { color: var(--muted); font-weight: 400 }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th { text-align: left; font-size: 13px; font-weight: 600; color: var(--muted); white-space: nowrap }
th, td { padding: 8px 18px 8px 0; vertical-align: top } td { border-top: 1px solid var(--line) }
td.wide { min-width: 150px; overflow-wrap: anywhere } td.short { white-space: nowrap } .number { text-align: right }
.number + :not(.number) { padding-left: 14px } tr > :last-child { padding-right: 0 }
.rate { display: grid; grid-template-columns: 210px minmax(0, 1fr) 190px; gap: 0 24px; align-items: center; padding: 5px 0 }
.rate > :last-child { text-align: right; font-variant-numeric: tabular-nums } .rate small { display: block }
.track { fill: var(--inset) } .fill { fill: var(--tone); opacity: .28 } .solid { fill: var(--tone) }
.whisker { stroke: var(--tone); stroke-width: 2 } .grid { stroke: var(--line) } .join { stroke: var(--muted); opacity: .5 }
.least { stroke: var(--text); stroke-dasharray: 3 2 } .dot { fill: var(--card); stroke: var(--tone); stroke-width: 1.5 }
svg text { fill: var(--muted); font-size: 12px } .trend { padding-left: 44px }
.dense .point { transform: scale(.5) } .dense .dot { fill: var(--tint) }
.curve { fill: none; stroke: var(--tone); stroke-width: 2; vector-effect: non-scaling-stroke } .curve.dashed { stroke-dasharray: 6 3 }
.key::before { content: ""; display: inline-block; width: 22px; margin-right: 6px; vertical-align: middle; border-top: 2px solid var(--tone) }
.key.dashed::before { border-top-style: dashed }
.group { font-size: 14.5px; padding-top: 12px; border-top: 1px solid var(--line); overflow-wrap: anywhere }
.finding { gap: 5px; overflow-wrap: anywhere } .finding .pairs div { grid-template-columns: 110px minmax(0, 1fr); padding: 1px 0; font-size: 14px }
.difference { font: 13px/1.6 var(--mono); border-radius: 8px; overflow: hidden }
.difference div { display: grid; grid-template-columns: 18px minmax(0, 1fr); padding: 3px 10px; background: var(--tint); white-space: pre-wrap }
.difference b { color: var(--tone) } mark { color: inherit; border-radius: 3px; background: color-mix(in srgb, var(--tone) 24%, var(--card)) }
.list { list-style: none; padding: 0 }
.list > li { display: grid; grid-template-columns: 140px minmax(0, 1fr) auto; gap: 4px 16px; align-items: start; padding: 12px 0; border-top: 1px solid var(--line) }
.list .stack { gap: 3px } .list.tight > li { grid-template-columns: 100px minmax(0, 1fr); padding: 7px 0 } .list .name { font-weight: 600 }
.list .figure b { font-size: 18px; letter-spacing: 0; line-height: 1.4 }
.steps { list-style: none; padding: 0 }
.steps > li { position: relative; padding: 0 0 14px 26px } .steps > li:last-child { padding-bottom: 0 }
.steps > li::before { content: ""; position: absolute; left: 0; top: 6px; width: 12px; height: 12px; border-radius: 50%; background: var(--tone) }
.steps > li:not(:last-child)::after { content: ""; position: absolute; left: 5px; top: 22px; bottom: -2px; width: 2px; background: var(--line) }
.steps .pairs div { padding: 0; font-size: 13.5px; grid-template-columns: 110px minmax(0, 1fr) }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(220px, 100%), 1fr)); gap: 16px }
.spread { justify-content: space-between } form.row { align-items: end }
label { display: grid; gap: 2px; font-size: 13.5px; color: var(--muted); min-width: 0 }
form.row label { flex: 1 1 120px } form.row label.tick { flex: none; display: flex; gap: 6px; align-items: center; height: 36px }
input, select, button, .button { font: inherit; font-size: 14px; color: var(--text); background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 6px 12px; min-width: 0 }
input:not([type=checkbox], [type=file]), select, button { height: 36px }
input, select { border-color: color-mix(in srgb, var(--muted) 70%, var(--card)) }
button { background: var(--link); border-color: var(--link); color: var(--card); font-weight: 600; cursor: pointer; justify-self: start }
.button { text-decoration: none; padding: 4px 12px } .button:hover { background: var(--inset) }
.drop { padding: 24px; border: 2px dashed var(--line); border-radius: 12px; gap: 10px } .drop input { border: 0; border-radius: 0; padding: 0; background: none }
::file-selector-button { font: inherit; color: inherit; margin-right: 12px; padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--inset) }
.drop.over { border-color: var(--link); background: var(--inset) }
.intro { padding: 28px 0 16px; max-width: 760px; gap: 14px } .intro h1 { font-size: 36px } .intro p { font-size: 17px; color: var(--muted) }
@media (max-width: 900px) {
  th { white-space: normal; vertical-align: bottom } th, td { padding-right: 10px }
  ${stacked(".stacked-tablet")}
}
@media (max-width: 640px) {
  header > *, main, footer { padding-inline: 12px } main { padding-top: 12px; gap: 12px } .card { padding: 16px }
  h1, .hero h2 { font-size: 21px } .intro h1 { font-size: 27px }
  .lead, .pairs div { grid-template-columns: minmax(0, 1fr) } .lead .figure { text-align: left }
  :is(.steps, .finding) .pairs div { grid-template-columns: 84px minmax(0, 1fr); gap: 8px }
  .facts { gap: 12px 28px } header ol { flex-wrap: nowrap } header li:not(:only-child) b { position: absolute; opacity: 0 } header li:not(:only-child) svg { margin: 0 } header li:first-child { flex: none } header li:nth-child(4) { display: none }
  ${stacked(".stacked-phone")}
  .rate, .list > li { grid-template-columns: minmax(0, 1fr) auto }
  .rate > svg, .list > li > .stack { grid-row: 2; grid-column: 1 / -1 } .rate.axis > svg { grid-row: 1 }
  .list .figure { max-width: 190px } .list .figure small { font-size: 12px } .point { transform: scale(.65) }
}
@media print { header, footer, nav, form { display: none } .card { break-inside: avoid } }
`.replace(/\n\s*/g, " ");
