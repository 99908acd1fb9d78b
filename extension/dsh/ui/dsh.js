/** @import { Context, Loose } from "../types.js" */
import { en, zh } from "./strings.js";

/** DSH's own copy. @type {Loose} */
export let React;

/** Translates into DSH's present language. @type {(key: string) => string} */
export let t;

/** @param {Context} ctx @param {Loose} react */
export function borrowFromDsh(ctx, react) {
  React = react;
  ctx.effect(() => ctx.locale.register("sitehand", { en, zh }));
  t = ctx.locale.bind("sitehand");
}

/** @param {Loose[]} args */
export const h = (...args) => React.createElement(...args);

/**
 * Keeps the latest answer of one of the host half's routes.
 * @param {string} route
 * @returns {{answer: Loose, busy: boolean, ask: (body: object) => Promise<Loose>}}
 */
export function useRoute(route) {
  const [state, setState] = React.useState({ answer: undefined, busy: true });
  const latest = React.useRef(0);
  /** @param {object} body */
  async function ask(body) {
    const turn = ++latest.current;
    setState((/** @type {Loose} */ before) => ({ ...before, busy: true }));
    const answer = await post(route, body).catch((error) => ({ failure: error.message }));
    if (turn === latest.current) setState({ answer, busy: false });
    return answer;
  }
  return { ...state, ask };
}

/** @param {string} route @param {object} body */
async function post(route, body) {
  const response = await fetch(new URL(`sitehand/${route}`, document.baseURI), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
