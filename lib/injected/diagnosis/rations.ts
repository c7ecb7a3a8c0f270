/**
 * Every console line crosses the pipe to Node, where a flood would hold up other calls. The load has this many, and so
 * has each action. They are counted by level, so that chatter silences no error.
 */
export const CONSOLE_RATIONS = { log: 1000, warning: 250, error: 250 };
