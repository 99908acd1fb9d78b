/** @import { Context, Settings } from "./types.js" */
import { Connection } from "./host/connection.js";
import { Conversations } from "./host/conversations.js";
import { serveRoutes } from "./host/routes.js";
import { SettingsStore } from "./host/settings.js";
import { Tools } from "./host/tools.js";

export const name = "sitehand";
export const inject = ["tools"];

/**
 * Nothing here waits or throws, as either would hold up all of DSH. Trouble shows in status and in a tool's error.
 * @param {Context} ctx
 * @param {Settings} [config]
 */
export function apply(ctx, config) {
  const settings = new SettingsStore(config ?? {});
  const connection = new Connection(settings);
  const conversations = new Conversations(ctx, connection);
  const tools = new Tools(ctx, connection, conversations, settings);
  ctx.effect(() => () => {
    tools.close();
    return connection.close();
  });
  ctx.inject(["webServer"], (web) => serveRoutes(web, { connection, conversations, settings, tools }));

  // DSH 0.1 shows a settings card only for a namespace that the host has registered.
  ctx.inject(["webServer", "settings"], async (web) => {
    try {
      const { default: schema } = await ctx.loader.import("@deepseek-ai/schemastery");
      web.settings.register?.(name, schema.object({}));
    } catch (error) {
      ctx.logger.warn(`sitehand may have no settings card: ${error}`);
    }
  });
}
