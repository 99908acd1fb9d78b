/**
 * @typedef {{productId: number, name: string, quantity: number, totalCents: number}} Line
 * @typedef {{items: Line[], count: number, totalCents: number}} Cart
 */

/**
 * Finds an element that the page's template always has.
 * @param {string} selector
 * @param {ParentNode} root
 */
export function find(selector, root = document) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/**
 * Calls the shop's API. A refusal rejects with the server's message.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export async function api(method, path, body) {
  const token = find("meta[name=csrf-token]").getAttribute("content") ?? "";
  const response = await fetch(`/api${path}`, {
    method,
    headers: { "X-CSRF-Token": token, ...(body && { "Content-Type": "application/json" }) },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}
