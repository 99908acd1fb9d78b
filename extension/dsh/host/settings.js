/** @import { Settings } from "../types.js" */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/** What `sitehand dsh` leaves beside a staged plugin. A packed one has none. */
const stagedFile = new URL("../staged.json", import.meta.url);

/** The plugin's row in the profile, under what the settings card has saved. */
export class SettingsStore {
  // The two DSH releases save a plugin's settings in different ways, and a file works in both.
  #file = join(process.env.DSH_HOME || join(homedir(), ".dsh"), "sitehand.json");
  /** @type {Settings} */
  #staged;
  /** @type {Settings} */
  saved;
  /** Why a file of settings cannot be read. */
  problem = "";

  /** @param {Settings} row */
  constructor(row) {
    this.row = row;
    this.#staged = this.#read(stagedFile);
    this.saved = this.#read(this.#file);
  }

  /** @param {string | URL} file @returns {Settings} */
  #read(file) {
    if (!existsSync(file)) return {};
    try {
      const bytes = readFileSync(file);
      // Windows PowerShell saves a file as UTF-16.
      return { ...JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes)) };
    } catch (error) {
      this.problem = `${file} cannot be read (${error}). Mend it and restart DSH, or save the settings card again.`;
      return {};
    }
  }

  /** @returns {Settings} */
  get values() {
    return { ...this.row, ...this.saved };
  }

  /** @returns {string} */
  get program() {
    const chosen = String(this.values.binary ?? "").trim();
    if (chosen) return chosen.replace(/^"(.*)"$/, "$1").replace(/^~(?=[/\\])/, homedir);
    return this.#staged.binary && existsSync(this.#staged.binary) ? this.#staged.binary : "sitehand";
  }

  /** A list, or names between commas. The plugin leaves these out itself, so that a change closes no page. */
  get disabledTools() {
    const names = String(this.values.disabledTools ?? "").toLowerCase();
    return names.match(/[^\s,;]+/g) ?? /** @type {string[]} */ ([]);
  }

  /** Every other key goes to sitehand as its variable, and is checked there. */
  get environment() {
    const { binary: _binary, disabledTools: _disabledTools, ...chosen } = this.values;
    /** @type {NodeJS.ProcessEnv} */
    const env = { SITEHAND_HOME: this.#staged.home, SITEHAND_DESKTOP: String("electron" in process.versions) };
    Object.assign(env, process.env, { SITEHAND_STRUCTURED: "1" });
    for (const [key, value] of Object.entries(chosen)) {
      if ((value ?? "") !== "") env[`SITEHAND_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`] = String(value);
    }
    return env;
  }

  /**
   * @param {Settings} saved
   * @returns {boolean} whether sitehand has to start again to follow them
   */
  save(saved) {
    const launch = () => JSON.stringify([this.program, Object.entries(this.environment).sort()]);
    const before = launch();
    mkdirSync(dirname(this.#file), { recursive: true });
    writeFileSync(`${this.#file}.new`, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
    renameSync(`${this.#file}.new`, this.#file);
    this.saved = saved;
    this.problem = "";
    return launch() !== before;
  }
}
