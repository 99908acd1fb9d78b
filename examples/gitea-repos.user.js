// ==UserScript==
// @name         Gitea: repository facts
// @description  Shows each listed repository's size and open issues, with a switch that hides the empty ones.
// @version      1.0
// @match        *://*/explore/repos*
// @run-at       document-end
// @grant        GM_addStyle
// @grant        GM_getValue
// @grant        GM_setValue
// @grant        GM.xmlHttpRequest
// ==/UserScript==
//
// Try it: sitehand run examples/gitea-repos.user.js --url localhost:3000/explore/repos --watch

GM_addStyle(`
  .repo-facts { margin-left: 0.5em; font-size: 12px; font-weight: normal; color: teal; }
  .hide-empty .flex-item:has(.repo-facts[data-empty="true"]) { display: none; }
`);

const list = /** @type {HTMLElement} */ (document.querySelector(".flex-list"));
const label = document.createElement("label");
const hideEmpty = Object.assign(document.createElement("input"), { type: "checkbox" });
label.append(hideEmpty, " Hide empty repositories");
list.before(label);

hideEmpty.checked = GM_getValue("hideEmpty", false);
list.classList.toggle("hide-empty", hideEmpty.checked);
hideEmpty.addEventListener("change", () => {
  GM_setValue("hideEmpty", hideEmpty.checked);
  list.classList.toggle("hide-empty", hideEmpty.checked);
});

for (const link of list.querySelectorAll(".flex-item-title a.name:last-of-type")) {
  const url = `/api/v1/repos${link.getAttribute("href")}`;
  GM.xmlHttpRequest({ url, responseType: "json" }).then(({ status, response }) => {
    if (status !== 200) return;
    const facts = Object.assign(document.createElement("span"), { className: "repo-facts" });
    facts.textContent = response.empty ? "empty" : `${response.size} KB, ${response.open_issues_count} open`;
    facts.dataset.empty = response.empty;
    link.after(facts);
    console.log(response.full_name, facts.textContent);
  });
}
