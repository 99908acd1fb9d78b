/** @import { Context, Loose, Webview } from "../types.js" */
import { Badges } from "./badge.js";
import { addressOf, allViews, hasSize, idOf, isOnScreen, Refusal, until, viewOf } from "./views.js";

/** How long DSH gets to show a conversation, or to open, show or close a tab. */
const sidebarMs = 10_000;
/** How long a site gets to begin its answer. */
const siteMs = 30_000;

/**
 * Offers what only DSH's own page can do with a tab. drivers/desktop calls it over CDP, and says which tab is meant.
 * @param {Context} ctx
 */
export function serveSidebar(ctx) {
  const sidebar = ctx.sidebarRight;
  const badges = new Badges();
  /** @type {WeakMap<Webview, {conversation: string, tabId: string}>} */
  const places = new WeakMap();
  /** @returns {string} */
  const mounted = () => sidebar.mounted?.getSnapshot() ?? "";

  /** DSH's names for a tab: those noted when it was opened or seen in front, else those in the markup. @param {Webview} view */
  function placeOf(view) {
    /** @param {string} name */
    const hook = (name) => view.closest(`[${name}]`)?.getAttribute(name);
    const place = places.get(view) ?? {
      conversation: hook("data-sidebar-right-session"),
      tabId: hook("data-sidebar-right-tab"),
    };
    if (!place.tabId)
      throw new Refusal("NOT_ACTIONABLE", "DSH does not say which tab this is. Ask the user to select it.");
    return place;
  }

  /** Returns once the sidebar on screen has a new page, which is at once in front. @param {string} url */
  async function openHere(url) {
    const earlier = allViews();
    const opened = await until(() => {
      try {
        sidebar.openTab("browser", { params: { url } });
        return true;
      } catch (error) {
        if (String(error).includes("no session surface is mounted")) return false;
        throw error;
      }
    }, sidebarMs);
    const view =
      opened && (await until(() => allViews().find((v) => !earlier.includes(v) && isOnScreen(v)), sidebarMs));
    if (!view) {
      throw new Refusal(
        "BROWSER_UNAVAILABLE",
        "DSH's sidebar opened no page. Ask the user to show a conversation, and try again.",
      );
    }
    places.set(view, { conversation: mounted(), tabId: sidebar.active().id });
    return view;
  }

  /** A sidebar makes a webview only while it is laid out. @param {string} conversation @param {string} url */
  async function openElsewhere(conversation, url) {
    const [before, workspace] = [mounted(), ctx.get("uiWorkspace")];
    try {
      workspace?.openSession(conversation);
      if (workspace && (await until(() => mounted() === conversation, sidebarMs))) return await openHere(url);
      throw new Refusal(
        "PAGE_FOREIGN_SESSION",
        'DSH would not show this conversation. Ask the user to, or pass browser: "launched".',
      );
    } finally {
      if (before) workspace?.openSession(before);
      await until(() => !before || mounted() === before, sidebarMs);
    }
  }

  /** @param {Webview} view @param {(view: Webview) => boolean} isReady */
  async function bringForward(view, isReady) {
    if (isReady(view)) return;
    const { conversation, tabId } = placeOf(view);
    if (conversation !== mounted()) {
      throw new Refusal(
        "NOT_ACTIONABLE",
        "DSH is not showing this page's conversation. Use browser_snapshot, or ask the user to switch to it.",
      );
    }
    if (isReady === isOnScreen && !sidebar.isExpanded()) sidebar.toggleExpanded();
    sidebar.focus(tabId);
    if (!(await until(() => isReady(view), sidebarMs))) {
      throw new Refusal(
        "NOT_ACTIONABLE",
        "DSH did not show the tab. Ask the user to select it, or use browser_snapshot.",
      );
    }
  }

  /** @type {Record<string, (...args: string[]) => unknown>} */
  const operations = {
    state() {
      const [active, shown] = [sidebar.active(), allViews().filter(isOnScreen)];
      if (shown.length === 1 && active?.kind === "browser")
        places.set(shown[0], { conversation: mounted(), tabId: active.id });
      // With two panes, the active one's page comes first.
      const isActive = (/** @type {Webview} */ view) => Number(places.get(view)?.tabId === active?.id);
      const views = allViews()
        .sort((a, b) => isActive(b) - isActive(a))
        .map((view) => ({ id: idOf(view), url: addressOf(view), onScreen: shown.includes(view) }));
      return { mounted: mounted(), activeTabId: active?.id ?? "", hidden: document.hidden, views };
    },

    async open(conversation, url) {
      const flashed = conversation !== "" && conversation !== mounted();
      const view = await (flashed ? openElsewhere(conversation, url) : openHere(url));
      return { id: idOf(view), flashed, background: placeOf(view).conversation !== mounted() };
    },

    async address(id) {
      const address = await until(() => addressOf(viewOf(id)), siteMs);
      if (address) return address;
      throw new Refusal(
        "NAVIGATION_FAILED",
        "the site sent no page in time. Check the address and that the server is up.",
      );
    },

    async close(id) {
      const view = viewOf(id);
      const { conversation, tabId } = placeOf(view);
      if (conversation === mounted()) sidebar.close(tabId);
      else sidebar.closeIn(conversation, tabId);
      if (!(await until(() => !view.isConnected, sidebarMs))) {
        throw new Refusal("NOT_ACTIONABLE", "DSH kept the tab open. Ask the user to close it.");
      }
    },

    expose(id) {
      // A picture of a minimised window would never come.
      if (!document.hidden) return bringForward(viewOf(id), isOnScreen);
      throw new Refusal(
        "NOT_ACTIONABLE",
        "DSH's window is minimised or hidden, so it draws nothing. Use browser_snapshot, or ask the user to restore it.",
      );
    },

    focus: (id) => bringForward(viewOf(id), isOnScreen),
    layOut: (id) => bringForward(viewOf(id), hasSize),
    timeOrigin: (id) => viewOf(id).executeJavaScript("performance.timeOrigin"),
    mark: (id) => badges.add(viewOf(id)),
    unmark: (id) => badges.remove(viewOf(id)),
    unmarkAll: () => badges.clear(),
  };

  ctx.effect(() => {
    const shell = /** @type {Loose} */ (globalThis);
    /** Opening may show another conversation for a moment, so all else waits for it. @type {Promise<unknown>} */
    let opening = Promise.resolve();
    shell.sitehandSidebar = async (/** @type {string} */ operation, /** @type {string[]} */ ...args) => {
      try {
        const outcome = opening.then(() => operations[operation](...args));
        if (operation === "open") opening = outcome.catch(() => {});
        return { value: (await outcome) ?? null };
      } catch (error) {
        if (error instanceof Refusal) return { error: { code: error.code, message: error.message } };
        return {
          error: { code: "BROWSER_UNAVAILABLE", message: `DSH's sidebar failed (${error}). Pass browser: "launched".` },
        };
      }
    };
    return () => {
      delete shell.sitehandSidebar;
      badges.clear();
    };
  });
}
