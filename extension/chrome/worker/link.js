// The one socket to sitehand's hub. After the handshake it carries CDP messages.

import { proofOf } from "./proof.js";
import { memory, settings } from "./state.js";

/**
 * @typedef {"unpaired" | "connecting" | "linked" | "absent" | "stranger" | "wrongToken" | "oldExtension" | "oldProgram"
 *   | "taken"} LinkState
 * @typedef {{id: number, sessionId?: string, method: string, params: any}} Command
 * @typedef {object} LinkHandlers
 * @property {(command: Command, isWanted: () => boolean) => void} onCommand
 * @property {() => void} onState
 * @property {() => Promise<void>} onDown
 */

const RETRY_MS = 1000;
/** Well under the time that a call waits for the link, as the program on the port may never answer. */
const KNOCK_MS = 4000;
const MAX_MISSED_BEATS = 3;

/** @type {Record<number, LinkState>} Why the hub turned the extension away, by close code. */
const REFUSALS = { 4001: "wrongToken", 4002: "oldExtension", 4003: "oldProgram", 4004: "taken" };

/** @type {LinkState} */
export let linkState = "connecting";
/** @type {WebSocket | null} Set only once the hub has proved itself. */
let trusted = null;
let attempt = new AbortController();
let missedBeats = 0;

/** @param {object} message */
export function send(message) {
  trusted?.send(JSON.stringify(message));
}

/**
 * @param {string} method
 * @param {object} [params]
 */
export function emit(method, params) {
  send({ method, params });
}

/** Drops the socket at once, and connects again under the present settings. */
export function relink() {
  trusted = null;
  linkState = "connecting";
  attempt.abort();
}

/** Finds a socket that has died without closing. The hub answers each beat. */
export function beat() {
  if (++missedBeats > MAX_MISSED_BEATS) attempt.abort();
  else emit("Relay.beat");
}

/** @param {LinkHandlers} handlers */
export async function keepLinked(handlers) {
  for (;;) {
    attempt = new AbortController();
    missedBeats = 0;
    const { signal } = attempt;
    const wanted = settings.token !== "";
    const outcome = wanted ? await serve(handlers, signal) : "unpaired";
    const wasUp = outcome === "linked";
    trusted = null;
    if (!signal.aborted || linkState !== "connecting") linkState = wasUp ? "absent" : outcome;
    handlers.onState();
    if (wasUp) await handlers.onDown();
    else await rest(signal, wanted ? RETRY_MS : undefined);
  }
}

/**
 * @param {AbortSignal} signal
 * @param {number} [ms]
 */
function rest(signal, ms) {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(null);
    signal.addEventListener("abort", resolve);
    if (ms) setTimeout(resolve, ms);
  });
}

/**
 * Connects, and returns when the socket has ended.
 * @param {LinkHandlers} handlers
 * @param {AbortSignal} signal
 * @returns {Promise<LinkState>} How far it got.
 */
async function serve(handlers, signal) {
  const pairing = { ...settings };
  const address = `127.0.0.1:${pairing.port}/relay`;
  // Chrome holds each socket back for seconds once many have failed, but does not count a failed fetch.
  const answered = await fetch(`http://${address}`, {
    mode: "no-cors",
    credentials: "omit",
    signal: AbortSignal.any([signal, AbortSignal.timeout(KNOCK_MS)]),
  }).catch(() => null);
  if (!answered) return "absent";

  const socket = new WebSocket(`ws://${address}`);
  /** @type {Promise<number | undefined>} */
  const closed = new Promise((resolve) => {
    socket.onclose = (event) => resolve(event.code);
    rest(signal).then(() => resolve(undefined));
  });
  const proved = await Promise.race([shakeHands(socket, pairing).catch(() => false), closed]);
  if (proved === true && !signal.aborted) {
    const isCurrent = () => trusted === socket;
    socket.onmessage = ({ data }) => {
      missedBeats = 0;
      if (isCurrent()) handlers.onCommand(JSON.parse(data), isCurrent);
    };
    trusted = socket;
    linkState = "linked";
    emit("Relay.ready");
    handlers.onState();
    await closed;
  }
  socket.close();
  return proved === true ? "linked" : (REFUSALS[Number(proved)] ?? "stranger");
}

/**
 * @param {WebSocket} socket
 * @param {typeof settings} pairing
 * @returns {Promise<boolean>} Whether the other side knows the token.
 */
async function shakeHands(socket, pairing) {
  const receive = async () => JSON.parse((await new Promise((resolve) => (socket.onmessage = resolve))).data);
  const nonces = [String((await receive()).nonce), crypto.randomUUID()];
  const [proof, expected] = await Promise.all([proofOf(pairing, "extension", nonces), proofOf(pairing, "hub", nonces)]);
  const { version } = chrome.runtime.getManifest();
  const { userAgent } = navigator;
  socket.send(JSON.stringify({ nonce: nonces[1], proof, version, userAgent, run: memory.run, paused: pairing.paused }));
  return (await receive()).proof === expected;
}
