// Loads the staged plugin in its own place, and times it. The tool `measure` gives the figures, in milliseconds.
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";

export const inject = ["tools"];

const calls = 1000;
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

export async function apply(ctx, { dir }) {
  const load = (file) => import(pathToFileURL(`${dir}/${file}`).href);

  const timed = async (work) => {
    const before = performance.now();
    await work();
    return performance.now() - before;
  };
  // Measured alone, once DSH is quiet: during the start, other plugins run between its steps.
  ctx.tools.register({
    name: "measure",
    description: "Times the plugin",
    parameters: { type: "object", properties: {} },
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    async execute(_args, exec) {
      const registered = new Promise((resolve) => {
        ctx.on("tools/change", () => ctx.tools.get("site_text") && resolve());
      });
      const cpuBefore = process.threadCpuUsage();
      const startMs = await timed(async () => {
        (await load("index.js")).apply(ctx);
        await registered;
      });
      const { user, system } = process.threadCpuUsage(cpuBefore);

      const { SettingsStore } = await load("host/settings.js");
      const { program, environment } = new SettingsStore({});
      const bare = spawn(program, ["mcp"], { env: environment });
      const send = (method, params) =>
        new Promise((resolve) => {
          bare.stdout.once("data", resolve);
          bare.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
        });
      await send("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bare", version: "1" } });

      const tool = ctx.tools.get("browser_list");
      const [viaPlugin, direct] = [[], []];
      for (let i = 0; i < calls; i++) {
        viaPlugin.push(await timed(async () => tool.output.render({}, await tool.execute({}, exec))));
        direct.push(await timed(() => send("tools/call", { name: "browser_list", arguments: {} })));
      }
      bare.stdin.end();
      return JSON.stringify({
        "start-ms": startMs,
        "start-cpu-ms": (user + system) / 1000,
        "call-ms": median(viaPlugin),
        "bare-call-ms": median(direct),
      });
    },
  });
}
