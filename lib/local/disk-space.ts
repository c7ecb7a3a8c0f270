import { statfsSync } from "node:fs";
import { ApiError } from "../contract/errors.ts";
import { StartupError } from "./startup-error.ts";

const MB = 1024 * 1024;
/** New work is refused before the disk is quite full, so that work under way can still store its outcome. */
const ROOM_FOR_WORK_MB = 16;
/** Less, so that a server that has filled its disk can start, and remove what has expired. */
const ROOM_TO_START_MB = 2;

export interface DiskSpace {
  hasRoom(): boolean;
  /** Throws `busy`, so it is only for places where no step has run. */
  requireRoom(): void;
}

export function freeBytesIn(folder: string): number {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some network file systems report no size at all.
  return blocks === 0 ? Number.POSITIVE_INFINITY : bavail * bsize;
}

export function diskSpace(freeBytes: () => number): DiskSpace {
  const hasRoom = () => freeBytes() >= ROOM_FOR_WORK_MB * MB;
  return {
    hasRoom,
    requireRoom() {
      if (hasRoom()) return;
      const hint = `Calls work again once the server's operator has made ${ROOM_FOR_WORK_MB} MB free.`;
      const message = "The disk of the server's data folder is full, and nothing has run.";
      throw new ApiError("busy", message, { hint, retryAfterSec: 30 });
    },
  };
}

export function requireRoomToStart(folder: string, freeBytes: number): void {
  if (freeBytes >= ROOM_TO_START_MB * MB) return;
  throw new StartupError(
    `There is no space left for the data folder ${folder}. Make ${ROOM_FOR_WORK_MB} MB free on its disk, or set AFTERIMAGE_DATA_DIR to another folder.`,
  );
}
