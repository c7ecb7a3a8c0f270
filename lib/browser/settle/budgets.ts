/** How long each kind of work is worth waiting for, in milliseconds. Work that the result depends on gets the call's own timeout. */
export const BUDGET = {
  /** After a change: work that we cannot see usually shows within this. */
  quiet: 40,
  /** A long poll, or a loop at load that may be polling for something to be ready. */
  brief: 300,
  /** Between two signs of activity: of a worker, a socket, a streamed body or a progress bar. */
  pause: 700,
  /** The timers that are waited out, and images that are not in view. */
  timer: 1600,
  /** An animation, a beacon, or the autosave of an older timer. */
  background: 2000,
  /** A font, a frame, the load event, a read that follows the answer, or the answer to a socket's message. */
  followUp: 3000,
  /** Data at load, or a timer when nothing else has happened. */
  load: 5000,
  /** A timer that is due later than this is not treated as a delayed save. */
  delayedSave: 30_000,
} as const;
