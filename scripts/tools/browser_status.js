/** @type {Tool} */
export default {
  name: "browser_status",
  description: "Show which browsers can be used, and why not. attach connects now; detach ends every pageId.",
  input: {
    type: "object",
    properties: { action: { type: "string", enum: ["status", "attach", "detach"], default: "status" } },
  },
  timeoutMs: 60000,
  run: (args) => host.call("browsers.status", args),
  text: (status) => JSON.stringify(status, null, 2),
};
