/** @import { Loose } from "../types.js" */
import { h, React, t } from "./dsh.js";

/**
 * @param {Loose} answer
 * @returns {{advice: string, detail?: string, commands: string[]}[]} what is missing, and what mends it
 */
function stepsFor({ status, program }) {
  if (!status) return [{ advice: "setup.binary", commands: ["go install ./cmd/sitehand", "sitehand dsh --install"] }];
  /** @param {string} args */
  const sitehand = (args) => `${/\s/.test(program) ? `"${program}"` : program} ${args}`;
  const steps = [];
  for (const { browser, problem, default: isDefault } of status.browsers) {
    if (!problem) continue;
    if (browser === "desktop" && status.cdp && status.cdp.diagnosis !== "serving") {
      steps.push({ advice: `setup.${status.cdp.diagnosis}`, commands: ["--remote-debugging-port=0"] });
    } else if (browser === "extension") {
      steps.push({ advice: "setup.extension", detail: isDefault ? problem : "", commands: [sitehand("extension")] });
    } else if (isDefault) {
      steps.push({ advice: "setup.browser", detail: problem, commands: [sitehand("doctor")] });
    }
  }
  return steps;
}

/** Shows nothing when nothing is missing. @param {{answer: Loose}} props */
export function SetUp({ answer }) {
  const steps = stepsFor(answer).map(({ advice, detail, commands }) =>
    h("li", null, t(advice), detail && h("small", null, detail), ...commands.map((text) => h(Command, { text }))),
  );
  return (
    steps.length > 0 &&
    h("section", { className: "sitehand-setup" }, h("h3", null, t("setup")), h("ul", null, ...steps))
  );
}

/** @param {{text: string}} props */
function Command({ text }) {
  const [label, setLabel] = React.useState("copy");
  const code = React.useRef();
  // Unlike navigator.clipboard, this needs no permission, and leaves the text selected if it fails.
  function copy() {
    getSelection()?.selectAllChildren(code.current);
    setLabel(document.execCommand("copy") ? "copied" : "notCopied");
  }
  const button = h("button", { type: "button", onClick: copy, onBlur: () => setLabel("copy") }, t(label));
  return h("div", { className: "sitehand-command" }, h("code", { ref: code }, text), button);
}
