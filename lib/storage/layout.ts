import { KEPT_FOR_SEC } from "../contract/limits.ts";

/** Carried by every item (`v`) and every object (the metadata `v`). */
export const FORMAT_VERSION = 1;

export const TABLE_SHAPE = { partitionKey: "pk", sortKey: "sk", ttlAttribute: "expiresAt" } as const;

const DAY = 24 * 3600;

/** The bucket's top-level prefixes. Under each come the account's id and then the object's name. */
export const AREAS = {
  images: { keptForSec: KEPT_FOR_SEC.image, writtenByWorkers: true },
  /** What pages downloaded. */
  files: { keptForSec: KEPT_FOR_SEC.file, writtenByWorkers: true },
  pinned: { keptForSec: undefined, writtenByWorkers: false },
  reports: { keptForSec: KEPT_FOR_SEC.report, writtenByWorkers: false },
  sweeps: { keptForSec: KEPT_FOR_SEC.report, writtenByWorkers: false },
  /** What each call of a session did, for its check. */
  actions: { keptForSec: KEPT_FOR_SEC.report, writtenByWorkers: false },
  /** A job's request, removed when the job ends. */
  requests: { keptForSec: 2 * DAY, writtenByWorkers: false },
  /** A job's answer. */
  outputs: { keptForSec: KEPT_FOR_SEC.job, writtenByWorkers: false },
  progress: { keptForSec: DAY, writtenByWorkers: true },
  replays: { keptForSec: KEPT_FOR_SEC.replay, writtenByWorkers: false },
  sessions: { keptForSec: KEPT_FOR_SEC.session + DAY, writtenByWorkers: false },
  /** What is too large for an invocation, on its way in and out. Removed when the call ends. */
  inbox: { keptForSec: DAY, writtenByWorkers: false },
  outbox: { keptForSec: DAY, writtenByWorkers: true },
} as const;

export type Area = keyof typeof AREAS;

export const objectKey = (area: Area, accountId: string, name: string): string => `${area}/${accountId}/${name}`;

/** S3's lifecycle rules run up to days late, so readers ask this too. */
export function hasExpired(key: string, writtenAt: Date): boolean {
  const keptForSec = AREAS[key.split("/", 1)[0] as Area]?.keptForSec;
  return keptForSec !== undefined && writtenAt.getTime() + keptForSec * 1000 <= Date.now();
}

/** Where an account's own items are: its usage, jobs, sessions, replays and pins. */
export const accountPartition = (accountId: string): string => `account#${accountId}`;

export const expiresIn = (seconds: number): number => Math.floor(Date.now() / 1000) + seconds;
