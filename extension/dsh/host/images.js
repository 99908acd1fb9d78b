/** @import { Context, Execution } from "../types.js" */

/**
 * Hands a result's images to DSH. One sent to a model that reads only text would end its turn.
 * sitehand keeps them within DSH's default limits, and the result's text names the file.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {{data: string, mimeType: string}[]} images
 * @returns {Promise<{attachments: object[], note: string}>}
 */
export async function attachImages(ctx, { agent, signal }, images) {
  if (images.length === 0) return { attachments: [], note: "" };
  try {
    const { provider, model } = agent.session.requestHeader()?.config ?? agent.options;
    const { inputModalities } = await ctx.get("llm").resolveModelInfo(provider, model, signal);
    if (!inputModalities?.includes("image")) throw new Error(`${model} reads only text`);
    const saving = images.map(({ data, mimeType }) =>
      ctx.get("attachments").saveImage({ data: Buffer.from(data, "base64"), mediaType: mimeType }),
    );
    return { attachments: await Promise.all(saving), note: "" };
  } catch (error) {
    const why = /** @type {Error} */ (error).message;
    return { attachments: [], note: `\nThe image is not shown: ${why}. Read the page with browser_snapshot.` };
  }
}
