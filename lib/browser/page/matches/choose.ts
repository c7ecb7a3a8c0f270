// Which of a selector's matches a step uses.
import type { Visibility } from "../../../injected/selectors/find.ts";
import type { PlacedFrame } from "../frames.ts";
import { StepFailure } from "../visit.ts";

export interface Match {
  placed: PlacedFrame;
  id: number;
  visibility: Visibility;
  /** It was found by a ref, and now refers to something else. */
  stale?: boolean;
}

export interface Target {
  selector: string;
  nth?: number;
  timeout?: number;
  /** The step clicks or types, so it must not guess which record is meant. */
  sendsInput?: boolean;
}

export interface Choice {
  match?: Match;
  /** How many there were to choose from. */
  count: number;
  /** Others would have done something else, and the step did not say which it meant. */
  isGuess: boolean;
}

const MOST_LISTED = 10;

/** Throws `ambiguous_selector` where a step that sends input could act on any of several records. */
export async function chooseMatch(matches: Match[], { selector, nth, sendsInput }: Target): Promise<Choice> {
  const candidates = await candidatesAmong(matches, sendsInput);
  const count = candidates.length;
  if (nth !== undefined || count < 2) return { match: candidates[nth ?? 0], count, isGuess: false };

  const best = preferring(candidates, ({ visibility }) => visibility === 2);
  const [match] = best;
  if (!match || !sendsInput) return { match, count, isGuess: true };
  const near = best.filter(({ placed }) => placed === match.placed);
  const relation = await match.placed.frame.call(
    "relationOf",
    near.map(({ id }) => id),
  );
  const isInSeveralFrames = near.length < best.length;
  if (relation === "records" || (isInSeveralFrames && match.placed.holder)) throw await refusal(selector, candidates);
  return { match, count, isGuess: relation === "unrelated" || isInSeveralFrames };
}

/** What is hidden or inert gives way to what is not, and plain text to a control. */
export async function candidatesAmong(matches: Match[], sendsInput = false): Promise<Match[]> {
  const present = preferring(matches, ({ visibility }) => visibility > 0);
  if (present.length < 2) return present;
  const standings = await perFrame(present, ({ frame }, ids) => frame.call("standingOfMatches", ids));
  const live = preferring(present, (match) => !!standings.get(match)?.isLive);
  return sendsInput ? preferring(live, (match) => !!standings.get(match)?.isControl) : live;
}

function preferring(matches: Match[], isBetter: (match: Match) => boolean): Match[] {
  const better = matches.filter(isBetter);
  return better.length > 0 ? better : matches;
}

async function perFrame<Answer>(
  matches: Match[],
  ask: (placed: PlacedFrame, ids: number[]) => Promise<Answer[]>,
): Promise<Map<Match, Answer | undefined>> {
  const asked = [...Map.groupBy(matches, ({ placed }) => placed)].map(async ([placed, own]) => {
    const answers = await ask(
      placed,
      own.map(({ id }) => id),
    );
    return own.map((match, index) => [match, answers[index]] as const);
  });
  return new Map((await Promise.all(asked)).flat());
}

async function refusal(selector: string, candidates: Match[]): Promise<StepFailure> {
  const shown = candidates.slice(0, MOST_LISTED);
  const words = await perFrame(shown, ({ frame }, ids) => frame.call("describeMatches", ids));
  const listed = shown.map((match, nth) => `nth ${nth}: ${words.get(match)}`);
  if (shown.length < candidates.length) listed.push(`and ${candidates.length - shown.length} more`);
  return new StepFailure(
    "ambiguous_selector",
    `${selector} matches ${candidates.length} elements of different records, so none was used. ` +
      `Give nth, a ref or a narrower selector. ${listed.join("; ")}`,
  );
}
