/** @import { Context, Execution, Loose, ToolResult } from "../types.js" */

/** The end of every refusal that `confirmed` lifts. Such a call has had no effect. */
const needsConfirmation = /^DENIED: (.*) Ask the user, then call again with confirmed: true\.$/m;

/**
 * Puts what needs `confirmed` to the user. The model's own word counts only where DSH has no way to ask.
 * @param {Context} ctx
 * @param {string} toolName
 * @param {Loose} args
 * @param {Execution} exec
 * @param {(args: object) => Promise<ToolResult>} call
 */
export async function callWithApproval(ctx, toolName, args, { agent, callId, signal }, call) {
  const approval = ctx.get("approval");
  // Under the policy "never", which full access sets, DSH rejects without asking.
  if (!approval || !agent || (approval.overrideOf?.(agent.session) ?? approval.config?.policy) === "never") {
    return call(args);
  }
  const result = await call({ ...args, confirmed: undefined });
  const refusal = result.isError && needsConfirmation.exec(result.content[0].text);
  if (!refusal) return result;
  const reason = refusal[1];
  // What follows the refusal is news, which no later reply would tell again.
  const news = refusal.input.slice(refusal.index + refusal[0].length);
  const callAgain = async (/** @type {object} */ given) => {
    const second = await call(given);
    second.content[0].text += news;
    return second;
  };

  const outcome = await approval.request({ agent, toolName, callId, reason, signal });
  if (outcome === "allowed-once") return callAgain({ ...args, confirmed: true });
  if (outcome === "unavailable") return args.confirmed ? callAgain(args) : result;
  throw new Error(`DENIED: ${reason} The user did not allow it. Do not try again unless they ask.${news}`);
}
