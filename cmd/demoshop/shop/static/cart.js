import { api, find } from "./common.js";
import { firstCart, showCount } from "./header.js";

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const checkout = find("[data-testid=checkout]");

/** @param {import("./common.js").Line} line */
function rowOf(line) {
  const remove = document.createElement("button");
  remove.className = "button quiet remove";
  remove.textContent = "Remove";
  remove.ariaLabel = `Remove ${line.name}`;
  remove.addEventListener("click", () => api("DELETE", `/cart/items/${line.productId}`).then(show));

  const row = document.createElement("tr");
  for (const content of [line.name, String(line.quantity), dollars.format(line.totalCents / 100), remove]) {
    row.insertCell().append(content);
  }
  return row;
}

/** @param {import("./common.js").Cart} cart */
function show(cart) {
  showCount(cart);
  find("#cart-lines").replaceChildren(...cart.items.map(rowOf));
  find("#cart-total").textContent = dollars.format(cart.totalCents / 100);
  checkout.toggleAttribute("disabled", cart.count === 0);
}

checkout.addEventListener("click", async () => {
  const { id } = await api("POST", "/orders");
  const [order, cart] = await Promise.all([api("GET", `/orders/${id}`), api("GET", "/cart")]);
  show(cart);
  const confirmation = find("#confirmation");
  confirmation.textContent = `Thank you. Order ${order.id} is ${order.status}.`;
  confirmation.hidden = false;
});

firstCart?.then(show);
