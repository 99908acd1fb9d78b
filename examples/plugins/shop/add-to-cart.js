import { dollars, findProducts, refusal, shopAPI } from "./api.js";

/** @type {Tool} */
export default {
  name: "shop_add_to_cart",
  description: "Put a plant in the cart of the visitor who is signed in to the open shop.",
  hints: { destructive: false },
  input: {
    type: "object",
    properties: {
      pageId: { type: "string" },
      name: { type: "string", description: "Enough of its name to tell it from the others." },
      quantity: { type: "integer", default: 1 },
    },
    required: ["name"],
  },
  async run({ name, quantity }) {
    const [product, ...others] = await findProducts(name);
    if (!product) throw refusal("INVALID_ARGUMENT", "no plant has that name. List them with shop_search.");
    if (others.length > 0) {
      const names = [product, ...others].map((match) => match.name).join(", ");
      throw refusal("AMBIGUOUS", `that could be any of ${names}. Give more of the name.`);
    }
    return { added: product.name, cart: await shopAPI("/cart/items", { productId: product.id, quantity }) };
  },
  text: ({ added, cart }, { quantity }) =>
    `Added ${quantity} x ${added}. The cart has ${cart.count}, for ${dollars(cart.totalCents)}.`,
};
