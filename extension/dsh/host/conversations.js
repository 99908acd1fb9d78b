/** @import { Context, Execution, Loose, ToolResult } from "../types.js" */
/** @import { Connection } from "./connection.js" */

/** Gives each of DSH's conversations a session of sitehand's, and ends it with the conversation. */
export class Conversations {
  /** Those that have a session, and the notices that their model has yet to read. @type {Map<string, string>} */
  #unread = new Map();
  #ctx;
  #connection;

  /** @param {Context} ctx @param {Connection} connection */
  constructor(ctx, connection) {
    this.#ctx = ctx;
    this.#connection = connection;
    ctx.on("agent/disposed", ({ agent }) => this.#end(idOf(agent)));
    // Archiving is how a user ends a conversation, and it leaves the agent loaded.
    ctx.on("domain/changed", ({ domain, value }) => {
      if (domain === "workspace") for (const id of value?.archivedSessionIds ?? []) this.#end(id);
    });
  }

  /** @param {string} id */
  #end(id) {
    if (!this.#unread.delete(id) || !this.#connection.running) return;
    // If sitehand has gone, so have the pages.
    this.#connection.request("sitehand/endSession", { _meta: { "sitehand/session": id } }).catch(() => {});
  }

  /**
   * Calls a tool for a model.
   * @param {string} name
   * @param {object} args
   * @param {Execution} exec
   */
  async call(name, args, { agent, signal }) {
    const id = idOf(agent);
    const workspace =
      agent && ((await this.#ctx.get("workingDirectory")?.ensure(agent, signal)) ?? agent.session.header.cwd);
    const result = await this.#send(name, args, id, workspace, signal);
    result.content[0].text += this.#unread.get(id) ?? "";
    if (this.#unread.has(id)) this.#unread.set(id, "");
    return result;
  }

  /**
   * Calls browser_status for the panel. Any reply takes the session's news with it, so that is kept for the model.
   * @param {string} id
   * @param {string} action
   */
  async status(id, action) {
    const { content, isError, structuredContent } = await this.#send("browser_status", { action }, id);
    const { text } = content[0];
    if (isError) throw new Error(text);
    const notices = /^\}(\n.*)/ms.exec(text)?.[1];
    if (notices && this.#unread.has(id)) this.#unread.set(id, this.#unread.get(id) + notices);
    return structuredContent;
  }

  /**
   * @param {string} name
   * @param {object} args
   * @param {string} id
   * @param {string} [workspace]
   * @param {AbortSignal} [signal]
   * @returns {Promise<ToolResult>}
   */
  #send(name, args, id, workspace, signal) {
    if (!this.#unread.has(id)) this.#unread.set(id, "");
    const _meta = { "sitehand/session": id, "sitehand/workspace": workspace };
    return this.#connection.request("tools/call", { name, arguments: args, _meta }, signal);
  }
}

/** @param {Loose} agent @returns {string} */
const idOf = (agent) => agent?.id ?? agent?.session.id ?? "";
