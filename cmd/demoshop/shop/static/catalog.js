import { api, find } from "./common.js";
import { firstCart, showCount, signedIn, toast } from "./header.js";
import "./widgets.js";

const cards = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".product"));
const search = /** @type {HTMLInputElement} */ (find("#search"));

for (const card of cards) {
  find(".add-to-cart", card).addEventListener("click", async () => {
    if (!signedIn) return location.assign("/login");
    const added = api("POST", "/cart/items", { productId: Number(card.dataset.id), quantity: 1 });
    const [, cart] = await Promise.all([firstCart, added]);
    showCount(cart);
    toast(`${find("h2", card).textContent} is in your cart.`);
  });
}

async function filter() {
  const query = search.value;
  /** @type {{products: {id: number}[]}} */
  const { products } = await api("GET", `/products?${new URLSearchParams({ q: query })}`);
  if (query !== search.value) return;
  for (const card of cards) card.hidden = !products.some(({ id }) => id === Number(card.dataset.id));
  find("#no-results").hidden = products.length > 0;
}

search.addEventListener("input", filter);
filter();
