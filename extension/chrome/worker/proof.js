// Each side shows that it knows the token without sending it. The other half is drivers/relay/handshake.go.

const encoder = new TextEncoder();

/**
 * The port is signed too, so that a program on one port cannot pass a proof on to sitehand on another.
 * @param {{token: string, port: number}} pairing
 * @param {"extension" | "hub"} prover
 * @param {string[]} nonces The hub's, then the extension's.
 */
export async function proofOf({ token, port }, prover, nonces) {
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode([prover, port, ...nonces].join("\n")));
  return btoa(String.fromCharCode(...new Uint8Array(signature)));
}
