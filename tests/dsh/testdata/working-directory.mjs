// The service through which DSH 0.2.1 gives a conversation's workspace.
export function apply(ctx, { dir }) {
  ctx.provide("workingDirectory", { ensure: async () => dir });
}
