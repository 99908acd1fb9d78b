/** @import { Webview } from "../types.js" */
import { t } from "./dsh.js";
import { isOnScreen } from "./views.js";

/** A tab moves with no event to say so. */
const followMs = 200;

/** Marks the tabs that an agent controls. A webview paints over DSH's own page, so a badge sits on the toolbar above. */
export class Badges {
  /** @type {Map<Webview, HTMLElement>} */
  #badges = new Map();
  #timer = 0;

  /** @param {Webview} view */
  add(view) {
    if (this.#badges.has(view)) return;
    const badge = Object.assign(document.createElement("div"), { className: "sitehand-badge" });
    this.#badges.set(view, document.body.appendChild(badge));
    this.#timer ||= window.setInterval(() => this.#follow(), followMs);
    this.#follow();
  }

  /** @param {Webview} view */
  remove(view) {
    this.#badges.get(view)?.remove();
    this.#badges.delete(view);
    if (this.#badges.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  clear() {
    for (const view of this.#badges.keys()) this.remove(view);
  }

  #follow() {
    for (const [view, badge] of this.#badges) {
      if (!view.isConnected) this.remove(view);
      const { right, top } = view.getBoundingClientRect();
      Object.assign(badge, { hidden: !isOnScreen(view), textContent: t("badge") });
      Object.assign(badge.style, { left: `${right}px`, top: `${top}px` });
    }
  }
}
