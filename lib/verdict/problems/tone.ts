// Whether a passage is an error message, by its markup, its colour and its words.
import type { Passage } from "../../contract/evidence.ts";
import { fold } from "../../text/fold.ts";
import { asksSomething, confirms, confirmsOutright, givesNoticeOfFailure, saysFailure } from "../meaning.ts";
import { isAnnounced } from "../scene.ts";
import { ERROR_HEADING, FIGURE, NEGATORS, RULES, TALLY } from "../words.ts";

const LONGEST_HEADING = 50;
const LONGEST_NOTICE = 160;

export const looksBad = ({ markedAs, colour }: Passage): boolean =>
  markedAs === "error" || (colour === "red" && markedAs !== "success");

/** One red word is a badge or a label. */
export const isSentence = ({ text }: Passage): boolean =>
  /\p{L}\S*\s+\S*\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]{4}/u.test(text);

export const isMarkedInRed = ({ markedAs, colour }: Passage): boolean => markedAs === "error" && colour === "red";
/** A deletion is often confirmed in red, and some sites say everything in it. */
const isConfirmation = ({ markedAs, text }: Passage): boolean =>
  markedAs === "error" ? confirmsOutright(text) : confirms(text);
const isData = ({ role }: Passage): boolean => role === "control" || role === "cell";

/** For text that appeared with little else. `words` is the passage less what the steps typed. */
export function isErrorByItself(passage: Passage, words: string): boolean {
  if (saysFailure(words)) return true;
  if (!looksBad(passage) || isConfirmation(passage)) return false;
  if (isData(passage)) return passage.role === "cell" && isMarkedInRed(passage) && isSentence(passage);
  return isAnnounced(passage) || isMarkedInRed(passage) || (isSentence(passage) && !FIGURE.test(words));
}

/** For text in a whole new view, whose ordinary content may be red or speak of errors. */
export function isErrorAmongContent(passage: Passage, words: string): boolean {
  const { role, text, dialog } = passage;
  if (isData(passage)) return false;
  if (text.length <= LONGEST_NOTICE && givesNoticeOfFailure(words)) return true;
  if (saysFailure(words))
    return isAnnounced(passage) || (looksBad(passage) && isSentence(passage)) || headsErrorPage(passage);
  if (!looksBad(passage) || isConfirmation(passage)) return false;
  return role === "alert" || (isMarkedInRed(passage) && isSentence(passage) && !dialog);
}

/** For the page that answers a submission: a notice is marked as one, or stands among the first lines. */
export function isNotice(passage: Passage, words: string, isFirst: boolean): boolean {
  if (passage.text.length > LONGEST_NOTICE || !isSentence(passage) || TALLY.test(words)) return false;
  // A table of results, with a row for each thing that was submitted, or one that only lays the page out.
  const standsOut = looksBad(passage) || /^error\b/.test(words);
  if (isData(passage))
    return passage.role === "cell" && standsOut && givesNoticeOfFailure(words.replace(/^error\W*/, ""));
  return (passage.markedAs === "error" && !isConfirmation(passage)) || (isFirst && saysMoreThanRules(words));
}

/** "Must be 8 characters", in plain type. */
export const isHint = (passage: Passage, words: string): boolean =>
  !looksBad(passage) && passage.markedAs !== "warning" && !isAnnounced(passage) && !saysMoreThanRules(words);

const saysMoreThanRules = (words: string): boolean => saysFailure(words.replace(RULES, ""));

/** The expected words are there, as a small part of what looks like an error, or with a red "Not delivered". */
export function frownsOnExpectedText(passage: Passage, words: string): boolean {
  if (!looksBad(passage) || isData(passage) || isConfirmation(passage)) return false;
  return isAnnounced(passage) || passage.markedAs === "error" || NEGATORS.test(words);
}

function headsErrorPage({ role, text }: Passage): boolean {
  const standsAlone = role === "heading" || /^(?:\d{3}\W*)?(?:page )?not found\W*$/i.test(text);
  return standsAlone && text.length < LONGEST_HEADING && !asksSomething(text) && ERROR_HEADING.test(fold(text));
}
