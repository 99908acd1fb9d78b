/** @import { Context, Definition, Execution, Loose } from "../types.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Conversations } from "./conversations.js" */
/** @import { SettingsStore } from "./settings.js" */
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { callWithApproval } from "./approval.js";
import { attachImages } from "./images.js";

/** The longest that a model's first request waits for the tools of the user's plugins. */
const firstListMs = 5000;

const output = {
  schema: {
    type: "object",
    properties: { text: { type: "string" }, fields: {}, attachments: { type: "array" } },
    required: ["text", "fields", "attachments"],
  },
  /** @param {unknown} _args @param {{text: string, attachments: object[]}} value */
  render: (_args, { text, attachments }) => [
    { type: "text", text },
    ...attachments.map((attachment) => ({ type: "image", attachment })),
  ],
};

/** Keeps DSH's tools in step with sitehand's. */
export class Tools {
  /** Offered until sitehand answers, so that a missing program shows in a tool's error. @type {Definition[]} */
  #builtin = JSON.parse(readFileSync(new URL("../tools.json", import.meta.url), "utf8"));
  /** @type {Map<string, {spelling: string, unregister: () => void}>} */
  #registered = new Map();
  /** Why DSH refused a tool, by its name. @type {Map<string, string>} */
  #refused = new Map();
  #offering = false;
  #closed = false;
  definitions = this.#builtin;
  #ctx;
  #conversations;
  #settings;

  /**
   * @param {Context} ctx
   * @param {Connection} connection
   * @param {Conversations} conversations
   * @param {SettingsStore} settings
   */
  constructor(ctx, connection, conversations, settings) {
    this.#ctx = ctx;
    this.#conversations = conversations;
    this.#settings = settings;
    const list = async () => {
      try {
        this.definitions = (await connection.request("tools/list", {})).tools;
      } catch {} // the next call meets the same failure, and reports it
      this.sync();
    };
    connection.onToolsChanged = list;
    const listed = delay(0).then(list);
    const offer = () => {
      this.#offering = !this.#closed;
      this.sync();
    };
    // The other plugins go first. A name that two want then fails here, where it is caught, and not in the
    // other's start, where it would stop DSH.
    delay(0)
      .then(() => ctx.get("loader")?.await())
      .then(offer, offer);
    const stopGating = ctx.on("system-prompt/assemble", async (_assembly, context) => {
      await Promise.race([listed, delay(firstListMs, undefined, { ref: false })]);
      stopGating();
      offer();
      return ctx.get("systemPrompt").assemble(context);
    });
  }

  /** What is wrong with the plugin itself. */
  get problems() {
    return [this.#settings.problem, ...this.#refused.values()].filter(Boolean);
  }

  /** Registers what is listed and not disabled, and nothing else. */
  sync() {
    if (!this.#offering) return;
    const { disabledTools } = this.#settings;
    const wanted = new Map(
      this.definitions.filter(({ name }) => !disabledTools.includes(name)).map((d) => [d.name, d]),
    );
    for (const [name, { spelling, unregister }] of this.#registered) {
      if (spelling === JSON.stringify(wanted.get(name))) continue;
      unregister();
      this.#registered.delete(name);
    }
    this.#refused.clear();
    for (const [name, definition] of wanted) {
      if (!this.#registered.has(name)) this.#register(definition);
    }
  }

  /** @param {Definition} definition */
  #register(definition) {
    const { name, description, inputSchema: parameters } = definition;
    const confirms = this.#builtin.some((tool) => tool.name === name && tool.inputSchema.properties?.confirmed);
    /** @param {Loose} args @param {Execution} exec */
    const execute = (args, exec) => this.#execute(name, confirms, args, exec);
    try {
      const unregister = this.#ctx.tools.register({ name, description, parameters, output, execute });
      this.#registered.set(name, { spelling: JSON.stringify(definition), unregister });
    } catch (error) {
      const why = /** @type {Error} */ (error).message;
      this.#refused.set(
        name,
        `${name} is not sitehand's (${why}). Remove the plugin that has the name, and restart DSH.`,
      );
    }
  }

  /** @param {string} name @param {boolean} confirms @param {Loose} args @param {Execution} exec */
  async #execute(name, confirms, args, exec) {
    // The file may be what disables this tool, or names the browser.
    if (this.#settings.problem) throw new Error(`INVALID_ARGUMENT: ${this.#settings.problem}`);
    /** @param {object} args */
    const call = (args) => this.#conversations.call(name, args, exec);
    const result = await (confirms ? callWithApproval(this.#ctx, name, args, exec, call) : call(args));
    const [{ text }, ...images] = result.content;
    const tellsProblems = result.isError || name === "browser_status" || name === "site_status";
    const told = tellsProblems ? [text, ...this.problems].join("\n") : text;
    if (result.isError) throw new Error(told);
    const { attachments, note } = await attachImages(this.#ctx, exec, images);
    return { text: told + note, fields: result.structuredContent ?? {}, attachments };
  }

  close() {
    this.#closed = true;
    this.#offering = false;
  }
}
