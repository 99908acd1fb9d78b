import { actionText } from "../lib/text.js";

/** @type {Tool} */
export default {
  name: "browser_dialog",
  description: "Accept or dismiss the open alert, confirm, prompt or beforeunload dialog. text answers a prompt.",
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, accept: { type: "boolean" }, text: { type: "string" } },
    required: ["pageId", "accept"],
  },
  timeoutMs: 60000,
  run: (args) => host.call("page.dialog", args),
  text: ({ answered, result }, { accept }) =>
    actionText(`${accept ? "Accepted" : "Dismissed"} the ${answered.type} dialog`, result),
};
