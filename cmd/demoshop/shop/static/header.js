import { api, find } from "./common.js";

export const signedIn = document.querySelector("[data-testid=account]") !== null;

/** @param {string} message */
export function toast(message) {
  find("#toast").textContent = message;
}

/** @param {import("./common.js").Cart} cart */
export function showCount(cart) {
  find("#cart-count").textContent = String(cart.count);
  return cart;
}

/** The cart as it was when the page loaded. */
export const firstCart = signedIn ? api("GET", "/cart").then(showCount) : null;

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(event.reason.message);
});
