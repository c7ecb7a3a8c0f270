const MB = 1024 * 1024;
const HOUR = 3600;
const DAY = 24 * HOUR;

export const LIMITS = {
  requestBytes: 4 * MB,
  requestDepth: 32,
  invocationBytes: 6 * MB,
  syncCallSec: 60,
  jobSec: 600,
  mcpCallSec: 50,
  steps: 100,
  expectations: 50,
  outputs: 20,
  inlineBytes: 20 * MB,
  fetchedBytes: 100 * MB,
  tabs: 5,
  imagePixels: 40_000_000,
  imageSide: 32_000,
  ocrPixels: 12_000_000,
  tileSide: 1568,
  videoFrames: 60,
  videoSide: 960,
  evaluateResultBytes: MB,
  downloadBytes: 20 * MB,
  clipboardBytes: 4 * MB,
  pinnedImages: 100,
  sessions: 10,
  sessionBytes: MB,
  livePages: 10,
  idleSec: 300,
  longestIdleSec: 900,
  signupsPerAddress: 3,
  signupsPerDay: 200,
  workSecPerCall: 15,
} as const;

export const KEPT_FOR_SEC = {
  image: 7 * DAY,
  file: 7 * DAY,
  report: 7 * DAY,
  job: 7 * DAY,
  imageLink: HOUR,
  reportLink: 7 * DAY,
  session: DAY,
  replay: DAY,
} as const;
