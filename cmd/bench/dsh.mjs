// A DSH plugin that offers DSH's tools to the benchmark as an MCP server, and times each call inside DSH.
/** @import { Context, Loose } from "../../extension/dsh/types.js" */
import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { createInterface } from "node:readline";

export const inject = ["tools", "agents", "agentDefaultModel"];

/** @param {Context} ctx @param {{socket: string}} config */
export function apply(ctx, { socket }) {
  const stop = ctx.on("tools/change", async () => {
    if (!ctx.tools.get("site_text")) return;
    stop();
    const { agent } = await ctx.agents.create({
      sessionId: `session-${randomUUID()}`,
      meta: { cwd: process.cwd() },
      agentOptions: ctx.agentDefaultModel.currentSelection(),
    });
    const bench = connect(socket);
    for await (const line of createInterface({ input: bench })) {
      const { id, method, params } = JSON.parse(line);
      if (id === undefined) continue;
      const result =
        method === "initialize"
          ? { protocolVersion: params.protocolVersion, capabilities: {}, serverInfo: { name: "dsh", version: "1" } }
          : await timeCall(ctx, agent, params);
      bench.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
    }
  });
}

/** @param {Context} ctx @param {Loose} agent @param {{name: string, arguments: object}} call */
async function timeCall(ctx, agent, call) {
  const input = { ...call, agent, callId: randomUUID(), signal: new AbortController().signal };
  const before = performance.now();
  const { isError, content, value } = await ctx.tools.execute(input);
  const ms = performance.now() - before;
  // DSH shortens a long text for the model, and the checks need all of it.
  return { isError, content: [{ type: "text", text: value?.text ?? content[0].text }], _meta: { ms } };
}
