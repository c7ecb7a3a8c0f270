// Whether new text is an error message depends on what else came with it.
import type { Passage } from "../../contract/evidence.ts";
import { isWrite } from "../../evidence/requests.ts";
import { fold } from "../../text/fold.ts";
import { CRASH } from "../failure-words.ts";
import { asksSomething, confirms, confirmsOutright, givesNoticeOfFailure, saysFailure } from "../meaning.ts";
import { hasWritten, ownRequests } from "../requests.ts";
import { decisiveInput, isAnnounced, type Scene, seen, startingLook } from "../scene.ts";
import { withoutTyping } from "../typing.ts";
import { FILTER_FOR_FAILURES, OBJECTION } from "../words.ts";
import { type Asked, promisesSuccess } from "./asked.ts";
import { reportingWords } from "./reporting-words.ts";
import {
  frownsOnExpectedText,
  isErrorAmongContent,
  isErrorByItself,
  isHint,
  isMarkedInRed,
  isNotice,
  looksBad,
} from "./tone.ts";

/** With more new text than this it is a new view. */
const FEW_PASSAGES = 12;
/** With no more than this, a whole page is only a message. */
const BARE_PAGE = 5;
/** The size of a message with its heading and its button. */
const ONE_MESSAGE = 3;
const LONGEST_MESSAGE = 400;

/** A long text is content, unless it is plainly set as an error. */
const isProse = (passage: Passage): boolean =>
  passage.text.length > LONGEST_MESSAGE && !isMarkedInRed(passage) && !(looksBad(passage) && isAnnounced(passage));

const readsAsReport = ({ text }: Passage): boolean => /^\w*error\b/i.test(text) || givesNoticeOfFailure(text);

/** `fresh` is all the text that has appeared and stayed. */
export function errorTest(scene: Scene, asked: Asked, fresh: Passage[]): (passage: Passage) => boolean {
  const { after, openings } = scene;
  const start = startingLook(scene);
  const wrote = ownRequests(scene, 0).some(isWrite);
  const onlyRead = !wrote && ownRequests(scene, 0).length > 0;
  const pressed = wrote ? undefined : decisiveInput(scene)?.target;
  const unfolds = !!pressed?.unfolds && start.document === after.document;
  const listsFailures = FILTER_FOR_FAILURES.test(pressed?.label ?? "");
  const hopeful = asked.met.some(promisesSuccess);
  const saysDone = ({ text, role }: Passage) => (role === undefined || role === "status") && confirmsOutright(text);
  const confirmed =
    (hopeful || (fresh.length <= FEW_PASSAGES && fresh.some(saysDone))) && hasWritten(scene, scene.firstStep);
  const wordsOf = reportingWords(scene, confirmed);
  const replaced = start.document !== after.document || fresh.length > FEW_PASSAGES;
  const isNewView = replaced && seen(after.passages).length > BARE_PAGE;
  const firstLines = fresh.filter(({ role }) => role === undefined).slice(0, ONE_MESSAGE);
  const failingCells = fresh.filter(({ role, text }) => !isNewView && role === "cell" && saysFailure(text));
  // The next step of a wizard comes with its rules.
  const isNextForm = fresh.length >= ONE_MESSAGE && !hopeful && fresh.some((each) => asked.passages.includes(each));

  /** A dialog that has just asked something warns in red, and has refused nothing. */
  const questionOf = ({ dialog }: Passage) =>
    openings.some(({ key }) => key === dialog)
      ? undefined
      : after.dialogs.find(({ key, buttons }) => key === dialog && buttons >= 2);
  /** Plain text that was there all along, behind a tab or a fold, answers nothing. */
  const isUnfolded = (passage: Passage) =>
    unfolds && !passage.written && !isAnnounced(passage) && !looksBad(passage) && passage.markedAs !== "warning";
  /** Plain links and cells that came with a read are a list's items, whatever they are about. */
  const isListed = (passage: Passage) =>
    onlyRead &&
    fresh.length > 1 &&
    !looksBad(passage) &&
    (passage.role === "control" || (passage.role === "cell" && !readsAsReport(passage)));
  /** An older poll may bring the news of a failed save. A ticker's bad news is its own. */
  const bringsNews = (passage: Passage) =>
    wrote && (isAnnounced(passage) || looksBad(passage) || !start.passages.some(({ key }) => key === passage.key));
  /** One cell that turns to "Failed" is an outcome; a column of them is data. */
  const isOutcome = (cell: Passage) =>
    !listsFailures && (fresh.length <= ONE_MESSAGE || (looksBad(cell) && failingCells.length <= 1));
  /** A warning beside "Saved" is advice. A warning in its place is a refusal. */
  const warnsInstead = ({ markedAs, role, text }: Passage) =>
    markedAs === "warning" && role === "alert" && !hopeful && !confirms(text);

  /** A lone message that quotes the typing may turn it down without a word of failure. */
  const objectsToTyping = ({ text, role }: Passage) => {
    if (confirmed || role === "control" || fresh.length > ONE_MESSAGE) return false;
    const words = withoutTyping(scene, text);
    return words !== fold(text) && OBJECTION.test(words) && !confirms(words);
  };

  return (passage) => {
    if (isUnfolded(passage) || isListed(passage)) return false;
    const words = wordsOf({ ...passage, text: passage.text.slice(0, LONGEST_MESSAGE) });
    if (wrote && !passage.ambient && CRASH.test(words)) return true;
    if (isProse(passage) || !/\p{L}/u.test(words) || (isNextForm && isHint(passage, words))) return false;
    if (passage.ambient && !(saysFailure(words) && bringsNews(passage))) return false;
    if (objectsToTyping(passage)) return true;
    if (asked.passages.includes(passage) && !saysFailure(words)) return frownsOnExpectedText(passage, words);
    const question = questionOf(passage);
    if (question) return isErrorAmongContent(passage, words) && (saysFailure(words) || !asksSomething(question.text));
    if (isNewView)
      return isErrorAmongContent(passage, words) || (wrote && isNotice(passage, words, firstLines.includes(passage)));
    return (
      warnsInstead(passage) || (isErrorByItself(passage, words) && (passage.role !== "cell" || isOutcome(passage)))
    );
  };
}
