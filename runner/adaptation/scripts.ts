/** A script that does a user's work, which may take effect long after it has returned. */
const ACTS =
  /\.(?:click|submit|requestSubmit|dispatchEvent|sendBeacon)\(|\w\(.*\bmethod["']?\s*:\s*(?:["'`]|\w+\s*[,}])/s;
const NO_EFFECT =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`$]*`|\b(?:const|let|var)\s+(?:[\w$]+|\{[^}]*\}|\[[^\]]*\])\s*=/g;
/** An assignment, a call of something that has no name, or a function that is handed on to be called. */
const MAY_WRITE =
  /(?<![=!<>])=(?![=>])|\+\+|--|\bdelete\s|\]\s*\(|\.(?:forEach|map|flatMap|filter|some|every|find)\(\s*(?!(?:Boolean|String|Number)\))[\w$.]+\s*\)/;
/** What looks at a page, or at the script's own data, and changes no more than scrolling does. */
const READS =
  /^(?:(?:get|has|is|to|find|scroll|query|element|trim)(?:[A-Z]\w*)?|checkVisibility|closest|matches|contains|includes|startsWith|endsWith|indexOf|match|test|slice|split|join|concat|at|map|flatMap|filter|reduce|some|every|forEach|from|keys|values|entries|stringify|round|min|max|abs|String|Number|Boolean|Promise|requestAnimationFrame|if|for|while|function|async|return)$/;

/** What the text of a script shows that it does. Only a script that surely just reads is trusted. */
export function effectOf(script: string): "acts" | "reads" | "unknown" {
  if (ACTS.test(script)) return "acts";
  const code = script.replace(NO_EFFECT, " ");
  const called = code.match(/[\w$]+(?=\s*(?:\?\.)?\()/g) ?? [];
  return !MAY_WRITE.test(code) && called.every((name) => READS.test(name)) ? "reads" : "unknown";
}
