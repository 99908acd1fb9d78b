// Runs beside scripts/lib/playwright, and gives the text of page.d.ts and of the reference in docs/page-api.md.

const kinds = Object.keys(PW_API).flatMap((kind) => (kind === "ElementMethods" ? [kind, "SelectorMethods"] : [kind]));
const groupsOf = (kind) => PW_API[kind]?.includes?.split(" ") ?? [];
const ownMembers = (kind) => Object.entries(PW_API[kind] ?? pwMembers(kind)).filter(([name]) => name !== "includes");

function withOptionTypes(member, signature) {
  const fields = pwOptionNames(signature).sort().map((name) => {
    if (!PW_OPTION_TYPES[name]) throw new Error(`the option ${name} has no type`);
    return `${name}?: ${PW_OPTION_TYPES[name]}`;
  });
  const orPredicate = member === "waitForEvent" ? ` | (${PW_OPTION_TYPES.predicate})` : "";
  return signature.replace(PW_OPTION_LIST, () => `options?: { ${fields.join("; ")} }${orPredicate}`);
}

function declaration(kind) {
  const groups = groupsOf(kind).join(", ");
  const members = ownMembers(kind).map(([name, signature]) => `  ${name}${withOptionTypes(name, signature)};\n`);
  return `export interface ${kind}${groups && ` extends ${groups}`} {\n${members.join("")}}\n`;
}

const types = [
  "// The types of `page`. Generated from scripts/lib/playwright/api.js by `go generate ./tests/pageapi`.\n" +
    "// biome-ignore-all format: generated\n// biome-ignore-all lint: generated\n",
  Object.entries(PW_TYPE_ALIASES).map(([name, type]) => `export type ${name} = ${type};\n`).join(""),
  `export interface PageEvents {\n${Object.entries(PW_EVENTS).map(([name, type]) => `  ${name}: ${type};\n`).join("")}}\n`,
  ...kinds.map(declaration),
].join("\n");

const code = (text) => `\`${text}\``;

function parameterNames(signature) {
  let list = signature.slice(signature.indexOf("(") + 1, signature.lastIndexOf("): "));
  for (let inner; (inner = list.replace(/\([^()]*\)|\{[^{}]*\}/g, "")) !== list; ) list = inner;
  return (list.match(/\w+\??(?=:)/g) ?? []).filter((name) => name !== "options?");
}

function section(kind) {
  if (kind === "SelectorMethods") {
    return `### ${kind}\n\nEach of [ElementMethods](#elementmethods), with a selector as its first argument and the option \`strict\`.\n`;
  }
  const groups = groupsOf(kind).map((group) => `[${group}](#${group.toLowerCase()})`).join(", ");
  const byOptions = new Map();
  for (const [name, signature] of ownMembers(kind)) {
    const options = pwOptionNames(signature).sort().join(", ");
    const call = signature.startsWith(":") ? name : `${name}(${parameterNames(signature).join(", ")})`;
    byOptions.set(options, [...(byOptions.get(options) ?? []), code(call)]);
  }
  const rows = [...byOptions].map(([options, calls]) => `| ${calls.join(", ")} | ${options} |\n`);
  return `### ${kind}\n\n${groups && `Also has ${groups}.\n\n`}| Members | Options |\n|---|---|\n${rows.join("")}`;
}

const isGroup = (kind) => /Methods|Finders|Queries/.test(kind);
const reference = [
  "\nGenerated from `scripts/lib/playwright/api.js` by `go generate ./tests/pageapi`. The groups that several classes share come last.\n",
  `A page's events are ${Object.keys(PW_EVENTS).map(code).join(", ")}. A context has \`page\`.\n`,
  ...[...kinds.filter((kind) => !isGroup(kind)), ...kinds.filter(isGroup)].map(section),
].join("\n");

({ types, reference });
