/** @import { Loose } from "../types.js" */
import { h, React, t, useRoute } from "./dsh.js";
import { SetUp } from "./setup.js";

/** One conversation's browsers and pages. @param {{sessionId: string}} props */
export function Panel({ sessionId }) {
  const { answer, busy, ask } = useRoute("status");
  React.useEffect(() => void ask({ sessionId, action: "status" }), [sessionId]);
  /** @param {string} action */
  const button = (action) =>
    h("button", { type: "button", disabled: busy, onClick: () => ask({ sessionId, action }) }, t(`action.${action}`));
  const status = answer?.status;
  const warnings = [answer?.failure, ...(answer?.problems ?? [])].filter(Boolean);

  return h(
    "div",
    { className: "sitehand sitehand-panel", "aria-busy": busy },
    h(
      "header",
      null,
      h("h2", { title: answer?.program }, "sitehand ", h("small", null, answer?.version)),
      button("status"),
      button("detach"),
      button("attach"),
    ),
    ...warnings.map((warning) => h("p", { role: "alert" }, warning)),
    status?.note && h("p", { role: "status" }, status.action === "detach" ? t("detached") : status.note),
    answer && h(SetUp, { answer }),
    status && h(Browsers, { status }),
    status && h(Pages, { pages: status.pages.filter((/** @type {Loose} */ page) => page.mine) }),
  );
}

/** @param {{status: Loose}} props */
function Browsers({ status }) {
  const rows = status.browsers.map((/** @type {Loose} */ row) => {
    const state = row.connected && !row.problem ? "connected" : row.problem ? "unavailable" : "idle";
    const facts = [row.product, row.endpoint, row.details?.port && `${t("port")} ${row.details.port}`];
    if (row.browser === "desktop" && status.cdp) {
      facts.push(`CDP: ${t(`cdp.${status.cdp.diagnosis}`)}`, `${t("bridge")}: ${t(`bridge.${status.bridge.state}`)}`);
    }
    return h(
      "li",
      { "data-browser": row.browser, "data-state": state, title: row.problem },
      h(
        "div",
        null,
        h("strong", null, t(`browser.${row.browser}`)),
        row.default && h("mark", null, t("default")),
        h("span", { className: "sitehand-state" }, t(`state.${state}`)),
      ),
      h("small", null, facts.filter(Boolean).join(" · ") || t(`about.${row.browser}`)),
    );
  });
  return h("section", null, h("h3", null, t("browsers")), h("ul", null, ...rows));
}

/** @param {{pages: Loose[]}} props */
function Pages({ pages }) {
  const rows = pages.map((page) =>
    h(
      "li",
      null,
      h("div", null, h("strong", null, page.title || page.url), page.current && h("mark", null, t("current"))),
      h("small", null, page.url),
      h(
        "small",
        null,
        h("code", null, page.pageId),
        ` · ${t(`source.${page.source}`)} · ${t(`browser.${page.browser}`)}`,
      ),
    ),
  );
  return h(
    "section",
    null,
    h("h3", null, t("pages")),
    rows.length > 0 ? h("ul", null, ...rows) : h("p", null, h("small", null, t("noPages"))),
  );
}
