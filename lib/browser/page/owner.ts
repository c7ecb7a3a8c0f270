/** All that differs between a page in a browser of ours and one in somebody else's, where we only listen. */
export interface Owner {
  /** We may change how the page is drawn and what its built-ins do: viewport, focus, animations, clipboard. */
  mayEmulate: boolean;
  /** We may close its tabs, stop a load that hangs, and clear its console. */
  mayInterrupt: boolean;
  /** Whether a native dialog that opens now is ours to answer. */
  mayAnswerDialogs(): boolean;
  /** Its documents get a small listener in place of the agent, and cannot be read until `bringAgent`. */
  onlyListens?: boolean;
}

export const OURS: Owner = { mayEmulate: true, mayInterrupt: true, mayAnswerDialogs: () => true };
