/** @type {Tool} */
export default {
  name: "site_act",
  description:
    'Run steps in order, stopping at a failure: [{"op":"fill","selector":"#q","value":"tea"},{"op":"press"}]. A selector may be a ref. Ops: click(selector|x,y;button,clickCount) hover fill|type|select(value) check(checked) press(key) drag(to,position{x,y}) scroll(selector,dx,dy) upload(files) goto(url) back forward reload(hard) wait(ms|selector,state:visible|hidden|settle,timeoutMs) exists eval(expression) screenshot(fullPage).',
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      tab: { type: "number" },
      steps: { oneOf: [{ type: "array", items: { type: "object" } }, { type: "string" }] },
      observe: { type: "boolean" },
    },
    required: ["steps"],
  },
  timeoutMs: 100000,
  async run(args) {
    const { failure, ...fields } = await host.call("page.steps", args);
    if (!failure) return { ok: true, ...fields };
    const error = new Error(`${failure.message}\n${fields.summary}`);
    throw Object.assign(error, { code: failure.code, fields: { ok: false, ...fields } });
  },
  text: ({ summary }) => summary,
};
