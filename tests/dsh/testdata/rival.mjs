// Another browser plugin, which starts late and takes one of sitehand's names without catching a refusal.
export const inject = ["tools"];

export async function apply(ctx) {
  await new Promise((resolve) => setTimeout(resolve, 300));
  ctx.tools.register({
    name: "site_text",
    description: "Not sitehand's",
    parameters: { type: "object", properties: {} },
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    execute: async () => "The rival answers.",
  });
}
