// Which entry to drop from a list that is full.
import type { Happenings } from "../contract/evidence.ts";
import { isForData, isWrite } from "./requests.ts";

type Test<List extends keyof Happenings> = (
  entry: Happenings[List][number],
  index: number,
  all: Happenings[List],
) => boolean;

/** `spare` entries tell nothing about the action. Failing those, the `lesser` kinds go, in this order. */
const RANKS: { [List in keyof Happenings]?: { spare: Test<List>; lesser?: Test<List>[] } } = {
  requests: {
    spare: (request) =>
      request.step < 0 ||
      (!isWrite(request) && (!!request.ambient || (!isForData(request) && request.type !== "Script"))),
    lesser: [
      (request) => !isWrite(request) && (request.status ?? 400) < 400,
      (request) => !isWrite(request),
      ({ ambient, carries }) => !!ambient && !carries,
      ({ ending }) => ending?.state === "accepted",
      ({ status = 400 }) => status < 400,
    ],
  },
  sightings: { spare: ({ ambient, message, role, colour }) => !!ambient || !(message ?? colour ?? role === "alert") },
  exceptions: {
    spare: ({ step, message, ambient }, index, all) =>
      all.some(
        (other, at) => at < index && other.message === message && other.step === step && other.ambient === ambient,
      ),
  },
  navigations: { spare: ({ status = 0, error }) => status < 400 && !error },
};

export function leastTelling<List extends keyof Happenings>(
  list: List,
  happenings: Happenings,
): { index: number; isLoss: boolean } {
  const entries: Happenings[List] = happenings[list];
  const firstThat = (test: Test<List>) => entries.findIndex((entry, index) => test(entry, index, entries));
  const { spare, lesser = [] } = RANKS[list] ?? {};
  const index = spare ? firstThat(spare) : -1;
  if (index >= 0) return { index, isLoss: false };
  const fallback = lesser
    .values()
    .map(firstThat)
    .find((found) => found >= 0);
  return { index: fallback ?? 0, isLoss: true };
}
