// The scripts under entries/, bundled into strings by scripts/build-injected.ts.
export const agent: string;
export const clipboard: string;
export const consent: string;
export const diagnosis: string;
export const guestHooks: string;
export const hooks: string;
export const listener: string;
export const variables: string;
export const workerGate: string;
