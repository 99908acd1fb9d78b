/** @import { Context, Loose } from "../types.js" */
import { SettingsCard } from "./card.js";
import { borrowFromDsh, h, t } from "./dsh.js";
import { Panel } from "./panel.js";
import { serveSidebar } from "./sidebar.js";

const packageName = "dsh-sitehand";

/** @param {Context} ctx @param {Loose} react */
export function start(ctx, react) {
  borrowFromDsh(ctx, react);
  ctx.effect(() => {
    const href = new URL("style.css", import.meta.url).href;
    const sheet = document.head.appendChild(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    return () => sheet.remove();
  });

  /** A slot that this DSH lacks stays dormant. @param {Loose} options @param {Loose} component */
  const seat = (options, component) =>
    ctx.slots.inject(options.name, () => ctx.slots.register({ ...options, locale: "sitehand" }, component));
  seat({ name: "settings.plugin.item", key: "sitehand" }, () =>
    h("li", { className: "sitehand-card" }, h(SettingsCard)),
  );
  seat({ name: "plugins.bundle.config", key: packageName }, SettingsCard);
  seat({ name: "sidebar.right.pane.tab", key: packageName }, Panel);

  const title = () => t("title");
  const unseatBesideChat = seat({ name: "conversation.view", id: "sitehand", order: 50, label: title }, Panel);
  ctx.inject(["sidebarRightTabs"], (side) => {
    unseatBesideChat();
    const guide = [{ id: "sitehand", order: 20, title, description: () => t("about") }];
    side.effect(() => side.sidebarRightTabs.register({ id: packageName, kind: "sitehand", title, guide }));
  });
  ctx.inject(["sidebarRight"], serveSidebar);
}
