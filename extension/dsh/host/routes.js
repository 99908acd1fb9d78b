/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Context, Loose } from "../types.js" */
import { readFile } from "node:fs/promises";

/**
 * @typedef {object} Plugin
 * @property {import("./connection.js").Connection} connection
 * @property {import("./conversations.js").Conversations} conversations
 * @property {import("./settings.js").SettingsStore} settings
 * @property {import("./tools.js").Tools} tools
 */

const maxBodyBytes = 65_536;
const desktopOrigin = "dsh-app://app";
const loopbackHost = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;
const loopbackAddress = /^(::1$|(::ffff:)?127\.)/;
const asset = /^\/sitehand\/(ui\/[a-z]+\.(js|css))$/;

/** @type {Record<string, (plugin: Plugin, body: Loose) => unknown>} */
const actions = {
  async "/sitehand/status"({ connection, conversations, settings, tools }, { sessionId, action }) {
    const outcome = await conversations.status(String(sessionId ?? ""), action).then(
      (status) => ({ status }),
      (error) => ({ failure: error.message }),
    );
    return { ...outcome, program: settings.program, version: connection.version, problems: tools.problems };
  },

  async "/sitehand/settings"({ connection, settings, tools }, { save }) {
    if (save && settings.save({ ...save })) await connection.stop();
    tools.sync();
    // Asking shows at once whether sitehand accepts the settings.
    const failure = await connection.request("ping", {}).then(
      () => settings.problem,
      (error) => error.message,
    );
    const { row, saved, disabledTools } = settings;
    return { row, saved, disabledTools, failure, tools: tools.definitions.map(({ name }) => name) };
  },
};

/**
 * DSH guards none of a plugin's routes. Host keeps out a name rebound to this machine, and Origin another site's page.
 * @param {IncomingMessage} request
 */
function isFromDsh({ headers: { host = "", origin, "sec-fetch-site": site }, socket }) {
  if (!loopbackHost.test(host) || !loopbackAddress.test(socket.remoteAddress ?? "")) return false;
  return origin === desktopOrigin || (site !== "cross-site" && (origin === undefined || origin === `http://${host}`));
}

/**
 * @param {Plugin} plugin
 * @param {IncomingMessage} request
 * @returns {Promise<[status: number, type: string, body: string | Buffer]>}
 */
async function answer(plugin, request) {
  const path = request.url?.split("?")[0] ?? "";
  const [, file, kind] = asset.exec(path) ?? [];
  if (!isFromDsh(request)) return [403, "text/plain", "DENIED: only DSH's own page, on this machine, may ask."];
  if (file && request.method === "GET") {
    const source = await readFile(new URL(`../${file}`, import.meta.url)).catch(() => undefined);
    if (source) return [200, kind === "js" ? "text/javascript" : "text/css", source];
  }
  if (request.method !== "POST" || !Object.hasOwn(actions, path)) return [404, "text/plain", "There is no such route."];
  if (!request.headers["content-type"]?.startsWith("application/json")) return [415, "text/plain", "Send JSON."];
  const body = [];
  let size = 0;
  // Leaving the loop early would close the socket before the refusal is sent.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= maxBodyBytes) body.push(chunk);
  }
  if (size > maxBodyBytes) return [413, "text/plain", `LIMIT: a request has at most ${maxBodyBytes} bytes.`];
  return [
    200,
    "application/json",
    JSON.stringify(await actions[path](plugin, JSON.parse(String(Buffer.concat(body))))),
  ];
}

/** Serves the panel and the settings card. @param {Context} web @param {Plugin} plugin */
export function serveRoutes(web, plugin) {
  /** @param {IncomingMessage} request @param {ServerResponse} response */
  async function handler(request, response) {
    const [status, type, body] = await answer(plugin, request).catch((error) => [400, "text/plain", error.message]);
    response.writeHead(status, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" }).end(body);
  }
  // With a slash at its end, a prefix would match nothing.
  web.effect(() => web.webServer.register({ kind: "prefix", path: "/sitehand", handler }));
}
