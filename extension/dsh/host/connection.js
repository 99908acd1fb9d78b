/** @import { Loose } from "../types.js" */
/** @import { SettingsStore } from "./settings.js" */
import { aborted } from "node:util";
import { Peer } from "./peer.js";

const handshakeMs = 30_000;
const stopMs = 2000;

/** The link to sitehand. It starts the program on first need, and again after it has ended. */
export class Connection {
  /** @type {{peer: Peer, ready: Promise<void>} | undefined} */
  #run;
  /** @type {Peer | undefined} */
  #greeted;
  #closed = false;
  #settings;
  /** The version of the sitehand that answered last. */
  version = "";
  /** Called when sitehand's tools may have changed. */
  onToolsChanged = () => {};

  /** @param {SettingsStore} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<Loose>}
   */
  async request(method, params, signal) {
    if (this.#closed) throw new Error("BROWSER_UNAVAILABLE: the sitehand plugin was turned off. Turn it on again.");
    if (!this.running) this.#run = undefined;
    this.#run ??= this.#start();
    const { peer, ready } = this.#run;
    if (peer !== this.#greeted) await (signal ? Promise.race([ready, aborted(signal, peer)]) : ready);
    return peer.request(method, params, signal);
  }

  get running() {
    return this.#run !== undefined && !this.#run.peer.failure;
  }

  #start() {
    const peer = new Peer(this.#settings.program, this.#settings.environment, (method) => {
      if (method === "notifications/tools/list_changed") this.onToolsChanged();
    });
    return { peer, ready: this.#greet(peer) };
  }

  /** @param {Peer} peer */
  async #greet(peer) {
    const hello = {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "dsh-sitehand", version: "1" },
    };
    const silence = setTimeout(() => peer.stop(0), handshakeMs);
    try {
      this.version = (await peer.request("initialize", hello)).serverInfo.version;
    } catch (error) {
      await peer.stop(0);
      throw error;
    } finally {
      clearTimeout(silence);
    }
    peer.send("notifications/initialized");
    this.#greeted = peer;
    this.onToolsChanged();
  }

  /** Ends the program, with every page. The next request starts it with the settings of that time. */
  async stop() {
    const run = this.#run;
    this.#run = undefined;
    await run?.peer.stop(stopMs);
  }

  close() {
    this.#closed = true;
    return this.stop();
  }
}
