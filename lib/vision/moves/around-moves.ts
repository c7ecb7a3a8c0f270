import type { Region } from "../../contract/browsing/diff.ts";
import { area, bottom, contains, gapX, gapY, intersection, right, union } from "../boxes.ts";
import { areNear } from "../grouping.ts";
import type { Pair } from "../pair.ts";

const FURTHEST_BLANK = 120;

/** Tells what is left beside the moves the way a person would. */
export function tidyAroundMoves(pair: Pair, regions: Region[]): Region[] {
  const moves = regions.filter(({ kind }) => kind === "moved");
  let rest = regions.filter(({ kind }) => kind !== "moved");
  for (const move of moves) {
    const overflow = rest.filter((region) => crossedEdge(pair, region, move));
    Object.assign(move, overflow.reduce(union, move));
    rest = rest.filter((region) => !overflow.includes(region));
    rest = joinRows(
      joinEdits(rest, move).filter((region) => !isRedrawnEdge(region, move)),
      move,
    );
  }
  return [...moves, ...rest];
}

/** A browser antialiases the same curve a little differently in another place. */
function isRedrawnEdge(region: Region, move: Region): boolean {
  const isSliver = Math.min(region.width, region.height) <= 2 && area(region) <= 24;
  return isSliver && region.kind === "changed" && contains(move, region);
}

/** What was edited while it moved shows as removed at its old place and added at its new one. */
function joinEdits(regions: Region[], move: Region): Region[] {
  const { dx = 0, dy = 0 } = move;
  const replaces = (fresh: Region, old: Region): boolean =>
    fresh.kind === "added" &&
    old.kind === "removed" &&
    contains(move, old) &&
    area(intersection(fresh, { ...old, x: old.x + dx, y: old.y + dy })) > 0;
  return regions
    .filter((old) => !regions.some((fresh) => replaces(fresh, old)))
    .map((fresh) => (regions.some((old) => replaces(fresh, old)) ? { ...fresh, kind: "changed" } : fresh));
}

/** The cells of a row that was put in or taken out are one thing, however far apart they stand. */
function joinRows(regions: Region[], move: Region): Region[] {
  const height = move.dx === 0 ? Math.abs(move.dy ?? 0) : 0;
  const joined: Region[] = [];
  for (const region of regions) {
    const inRow = (other: Region): boolean =>
      other.kind === region.kind &&
      union(other, region).height <= height &&
      [other, region].every((each) => gapX(each, move) < 0 && Math.abs(each.y - move.y) <= height);
    const row = joined.find(inRow);
    if (row) Object.assign(row, union(row, region));
    else joined.push({ ...region });
  }
  return joined;
}

/** Content that a move pushed past the bottom or right edge, or drew in from there, is part of that move. */
function crossedEdge({ a, b }: Pair, region: Region, move: Region): boolean {
  const { dx = 0, dy = 0 } = move;
  if (region.kind === "changed" || (dx !== 0 && dy !== 0)) return false;
  if (Math.max(gapX(region, move), gapY(region, move)) > FURTHEST_BLANK) return false;
  return region.kind === "removed"
    ? region.y + dy >= b.height || region.x + dx >= b.width
    : region.y - dy >= a.height || region.x - dx >= a.width;
}

/** Adds the area that only one image has: to the move that made the page longer or shorter, or as a region. */
export function withExtraArea({ a, b, shared, extra }: Pair, regions: Region[]): Region[] {
  const strips = [
    { boxes: extra.filter((box) => bottom(box) > shared.height), growth: b.height - a.height, axis: "dy" },
    { boxes: extra.filter((box) => bottom(box) <= shared.height), growth: b.width - a.width, axis: "dx" },
  ] as const;
  let all = regions;
  for (const { boxes, growth, axis } of strips.filter((strip) => strip.boxes.length > 0)) {
    const strip: Region = { ...boxes.reduce(union), kind: growth > 0 ? "added" : "removed" };
    const last = axis === "dy" ? bottom : right;
    const [move] = all.filter((region) => region[axis] === growth).sort((one, other) => last(other) - last(one));
    const runsOn = (region: Region) => regions.includes(region) && region.kind === strip.kind && areNear(region, strip);
    const joined = move ? [move] : all.filter(runsOn);
    all = [...all.filter((region) => !joined.includes(region)), { ...(move ?? strip), ...joined.reduce(union, strip) }];
  }
  return all;
}
