/** @typedef {{id: number, name: string, priceCents: number, stock: number}} Product */

/**
 * Calls the shop's API from its tab, as the visitor who is signed in there.
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 */
export async function shopAPI(path, body) {
  const token = body && (await page.locator("meta[name=csrf-token]").getAttribute("content"));
  const post = { method: "POST", headers: { "X-CSRF-Token": token ?? "" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, body && post);
  const reply = await response.json();
  if (!response.ok) throw refusal(response.status === 401 ? "DENIED" : "INVALID_ARGUMENT", reply.error.message);
  return reply;
}

/**
 * @param {string} query
 * @returns {Promise<Product[]>}
 */
export async function findProducts(query) {
  return (await shopAPI(`/products?q=${encodeURIComponent(query)}`)).products;
}

/**
 * An error with one of sitehand's codes reaches the model under that code.
 * @param {string} code
 * @param {string} message
 */
export function refusal(code, message) {
  return Object.assign(new Error(message), { code });
}

/** @param {number} cents */
export function dollars(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}
