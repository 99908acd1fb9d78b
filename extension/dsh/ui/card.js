/** @import { Loose, Settings } from "../types.js" */
import { h, React, t, useRoute } from "./dsh.js";

const onOrOff = ["true", "false"];

/** The settings on the card. An empty one is left to the profile, then to sitehand's own settings. */
const fields = [
  { key: "binary", example: "sitehand" },
  { key: "browser", choices: ["launched", "remote", "extension", "desktop"] },
  { key: "headless", choices: onOrOff },
  { key: "profile" },
  { key: "captureDir", example: "captures" },
  { key: "snapshotMaxChars", example: "5000", type: "number" },
  { key: "timeoutMs", example: "20000", type: "number" },
  { key: "screenshotTimeoutMs", example: "25000", type: "number" },
  { key: "autoAttach", choices: onOrOff },
  { key: "showSharedBadge", choices: onOrOff },
];

export function SettingsCard() {
  const { answer, busy, ask } = useRoute("settings");
  const [edits, setEdits] = React.useState({});
  const [justSaved, setJustSaved] = React.useState(false);
  React.useEffect(() => void ask({}), []);
  /** @type {Settings} */
  const draft = { ...answer?.saved, ...edits };
  const edited = Object.keys(edits).length > 0;

  /** @param {Event} event */
  async function save(event) {
    event.preventDefault();
    const stored = await ask({ save: Object.fromEntries(Object.entries(draft).filter(([, value]) => value !== "")) });
    setJustSaved(Boolean(stored.saved));
    if (stored.saved) setEdits({});
  }
  /** @param {string} key @param {unknown} value */
  const edit = (key, value) => setEdits({ ...edits, [key]: value });

  const disabled = edits.disabledTools ?? answer?.disabledTools;
  return h(
    "form",
    { className: "sitehand", onSubmit: save, "aria-busy": busy },
    h("header", null, h("h2", null, "sitehand"), h("small", null, t("about"))),
    answer?.saved &&
      h(
        "div",
        { className: "sitehand-grid" },
        ...fields.map((field) =>
          h(Field, { field, value: draft[field.key] ?? "", inherited: answer.row[field.key], edit }),
        ),
      ),
    answer?.tools && h(ToolSwitches, { tools: answer.tools, disabled, edit }),
    answer?.failure && h("p", { role: "alert" }, answer.failure),
    h(
      "footer",
      null,
      h("small", { role: "status" }, t(justSaved && !edited ? "saved" : "saveNote")),
      h("button", { type: "submit", disabled: busy || !edited }, t("save")),
    ),
  );
}

/** @param {{field: Loose, value: string, inherited: unknown, edit: (key: string, value: unknown) => void}} props */
function Field({ field: { key, choices, example, type }, value, inherited, edit }) {
  const control = { name: key, value, onChange: (/** @type {Loose} */ event) => edit(key, event.target.value) };
  /** @param {unknown} choice */
  const nameOf = (choice) => t(key === "browser" ? `browser.${choice}` : `switch.${choice}`);
  const input = choices
    ? h(
        "select",
        control,
        h("option", { value: "" }, inherited === undefined ? t("default") : `${t("default")} (${nameOf(inherited)})`),
        ...choices.map((/** @type {string} */ choice) => h("option", { value: choice }, nameOf(choice))),
      )
    : h("input", { ...control, type, min: 1, placeholder: inherited ?? example, spellCheck: false });
  return h("label", null, h("span", null, t(`field.${key}`), value !== "" && h("mark", null, t("changed"))), input);
}

/** @param {{tools: string[], disabled: string[], edit: (key: string, value: unknown) => void}} props */
function ToolSwitches({ tools, disabled, edit }) {
  const switches = tools.map((name) => {
    const checked = !disabled.includes(name);
    const onChange = () =>
      edit("disabledTools", checked ? [...disabled, name] : disabled.filter((other) => other !== name));
    return h("label", null, h("input", { type: "checkbox", name, checked, onChange }), h("code", null, name));
  });
  return h(
    "fieldset",
    null,
    h("legend", null, t("field.disabledTools")),
    h("div", { className: "sitehand-tools" }, ...switches),
  );
}
