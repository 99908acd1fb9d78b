// How much is read of one document.

export const maxOutlineElements = 500_000;
export const maxOutlineChars = 10_000_000;
export const maxOutlineDepth = 1000;
