// The scripts under entries/, bundled into strings by scripts/build-injected.ts.
export const history: string;
export const playground: string;
export const report: string;
