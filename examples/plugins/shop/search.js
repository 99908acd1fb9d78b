import { dollars, findProducts } from "./api.js";

/** @param {import("./api.js").Product} product */
function describe({ name, priceCents, stock }) {
  return `${name}: ${dollars(priceCents)}, ${stock ? `${stock} in stock` : "sold out"}`;
}

/** @type {Tool} */
export default {
  name: "shop_search",
  description: "List the open shop's plants, with price and stock.",
  hints: { readOnly: true },
  input: {
    type: "object",
    properties: { pageId: { type: "string" }, query: { type: "string", description: "Part of a name.", default: "" } },
  },
  run: async ({ query }) => ({ products: await findProducts(query) }),
  text: ({ products }) => products.map(describe).join("\n") || "No plant has that name.",
};
