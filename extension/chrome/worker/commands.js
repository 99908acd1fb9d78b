// Answers the hub's commands: those with a session go to a tab, and the rest are the relay's own.

import { forward } from "./forwarding.js";
import { emit, send } from "./link.js";
import { onAnswer } from "./panel.js";
import { mayUse, Refusal } from "./policy.js";
import { attach, detach } from "./sessions.js";
import { settings } from "./state.js";
import { allTabs, closeTab, diagnoseTab, focusTab, frontTabs, openTab, usableTab } from "./tabs.js";

/** @type {Map<string, (params: any) => unknown>} */
const OWN_COMMANDS = new Map(
  Object.entries({
    "Relay.tabs": async () => (await allTabs()).filter(mayUse),
    "Relay.frontTabs": async () => (await frontTabs()).filter(mayUse),
    "Relay.tab": (/** @type {{tabId: number}} */ { tabId }) => usableTab(tabId),
    "Relay.open": openTab,
    "Relay.close": closeTab,
    "Relay.focus": focusTab,
    "Relay.diagnose": diagnoseTab,
    "Relay.attach": attach,
    "Relay.detach": (/** @type {{tabId: number}} */ { tabId }) => detach(tabId, new Refusal("released")),
    "Relay.answer": onAnswer,
  }),
);

/** @param {import("./link.js").Command} command */
function run({ sessionId, method, params }) {
  // The hub asks this to learn that the socket is alive.
  if (method === "Browser.getVersion") return {};
  if (settings.paused) throw new Refusal("paused");
  if (sessionId) return forward(sessionId, method, params);
  const own = OWN_COMMANDS.get(method);
  if (!own) throw new Error("the extension has no such command");
  return own(params);
}

/**
 * @param {import("./link.js").Command} command
 * @param {() => boolean} isWanted Whether the socket that the command came on is still there.
 */
export async function onCommand(command, isWanted) {
  const { id } = command;
  try {
    const result = await run(command);
    if (isWanted()) send({ id, result });
  } catch (error) {
    if (!isWanted()) return;
    if (error instanceof Refusal) emit("Relay.refused", { id, reason: error.reason, detail: error.detail });
    else send({ id, error: { message: /** @type {Error} */ (error).message } });
  }
}
