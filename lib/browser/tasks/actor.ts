import type { Interest } from "../read/interest.ts";
import type { Recording } from "../record/recorder.ts";
import type { Call } from "../steps/call.ts";

/** Whoever acts in a verification: our own steps, or a function of the caller's. */
export interface Actor {
  /** Runs one part of our own work with a call. The actor's own part may take as long as the actor likes. */
  withCall<T>(work: (call: Call) => Promise<T>, extraMs?: number): Promise<T>;
  /** Brings the page to where `setup` begins. */
  open(call: Call, interest: Interest): Promise<unknown>;
  /** What the page does from here on is attributed to the next input. */
  beginAction(call: Call): Promise<unknown>;
  /** Both return whether they failed. */
  setup?(): Promise<boolean>;
  act?(): Promise<boolean>;
  /** Waits for what `setup` caused. */
  rest(call: Call): Promise<unknown>;
  /** The last thing before the first look. */
  aim?(call: Call): Promise<unknown>;
  /** Asked when `setup` has ended. */
  countSteps(): Pick<Recording, "firstStep" | "stepCount">;
}
