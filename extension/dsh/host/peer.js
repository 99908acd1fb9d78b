/** @import { Loose } from "../types.js" */
import { spawn } from "node:child_process";
import { homedir } from "node:os";

const maxComplaintChars = 2000;

/** One run of `sitehand mcp`, spoken to in JSON-RPC. A linked plugin can import no package, so no MCP library. */
export class Peer {
  /** @type {Map<number, {resolve: (result: Loose) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #child;
  /** Why the program has ended. @type {Error | undefined} */
  failure;

  /**
   * @param {string} program
   * @param {NodeJS.ProcessEnv} env
   * @param {(method: string) => void} onNotification
   */
  constructor(program, env, onNotification) {
    const child = spawn(program, ["mcp"], { env, cwd: homedir(), windowsHide: true });
    this.#child = child;
    let complaint = "";
    let unfinished = "";
    child.stdin.on("error", () => {}); // `ended` reports it
    child.stderr.setEncoding("utf8").on("data", (text) => {
      complaint = (complaint + text).slice(0, maxComplaintChars);
    });
    child.stdout.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      try {
        for (const line of lines) this.#receive(JSON.parse(line), onNotification);
      } catch {
        complaint = "it does not speak MCP";
        child.kill();
      }
    });
    /** @type {Promise<void>} */
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(this.#fail(`${program} cannot be run (${error.message})`)));
      child.on("close", (code, signal) =>
        resolve(this.#fail(`${program} has stopped (${complaint.trim() || signal || `exit code ${code}`})`)),
      );
    });
  }

  /** @param {string} cause */
  #fail(cause) {
    this.failure ??= new Error(
      `BROWSER_UNAVAILABLE: ${cause}. Run \`sitehand doctor\`. If sitehand is missing, install it, then put it on PATH or give its path as binary in the plugin's settings.`,
    );
    for (const { reject } of this.#pending.values()) reject(this.failure);
  }

  /** @param {Loose} message @param {(method: string) => void} onNotification */
  #receive({ id, method, result, error }, onNotification) {
    if (method) onNotification(method);
    else if (error) this.#pending.get(id)?.reject(new Error(error.message));
    else this.#pending.get(id)?.resolve(result);
  }

  /** @param {string} method @param {object} [params] @param {number} [id] */
  send(method, params, id) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<Loose>}
   */
  async request(method, params, signal) {
    if (this.failure) throw this.failure;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const answer = Promise.withResolvers();
    const cancel = () => {
      this.send("notifications/cancelled", { requestId: id });
      answer.reject(signal?.reason);
    };
    this.#pending.set(id, answer);
    signal?.addEventListener("abort", cancel);
    this.send(method, params, id);
    try {
      return await answer.promise;
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Closing its input ends every session, and so their pages. @param {number} patienceMs */
  async stop(patienceMs) {
    this.#child.stdin.end();
    const kill = setTimeout(() => this.#child.kill(), patienceMs);
    await this.ended;
    clearTimeout(kill);
  }
}
