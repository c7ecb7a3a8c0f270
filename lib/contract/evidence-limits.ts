const MB = 1024 * 1024;

/** How much evidence one recording takes in. Past any of these it says so, and what was not read decides nothing. */
export const EVIDENCE_LIMITS = {
  frames: 100,
  /** In each frame. */
  passages: 40_000,
  /** For each selector. Their number is exact all the same. */
  elements: 5000,
  /** Of one element or dialog. */
  textChars: 20_000,
  requestBytes: MB,
  writeAnswerBytes: 8 * MB,
  readAnswerBytes: MB / 4,
  requests: 3000,
  navigations: 100,
  exceptions: 50,
  dialogs: 50,
  downloads: 20,
  sightings: 3000,
  openings: 50,
  inputs: 200,
} as const;
