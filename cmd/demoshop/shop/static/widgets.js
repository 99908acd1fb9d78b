import { find } from "./common.js";

const tips = [
  "Water when the top inch of soil is dry.",
  "Turn the pot a quarter each week for even growth.",
  "Wipe dust off the leaves so that they can breathe.",
];

class StarRating extends HTMLElement {
  connectedCallback() {
    const value = Number(this.getAttribute("value"));
    this.attachShadow({ mode: "open" }).innerHTML = `
      <style>:host { color: var(--muted); font-size: 0.85rem } .stars { color: var(--pot) }</style>
      <span class="stars" aria-hidden="true">${"★".repeat(Math.round(value)).padEnd(5, "☆")}</span> ${value} of 5`;
  }
}

class CareTips extends HTMLElement {
  connectedCallback() {
    const root = this.attachShadow({ mode: "open" });
    root.innerHTML = `
      <link rel="stylesheet" href="/static/shop.css">
      <div class="panel">
        <slot name="title"></slot>
        <p class="muted tip" aria-live="polite">${tips[0]}</p>
        <div><button id="next-tip" class="button quiet">Next tip</button></div>
      </div>`;
    let shown = 0;
    find("#next-tip", root).addEventListener("click", () => {
      shown = (shown + 1) % tips.length;
      find(".tip", root).textContent = tips[shown] ?? "";
    });
  }
}

customElements.define("star-rating", StarRating);
customElements.define("care-tips", CareTips);
