// Runs in an isolated world of every frame, where the page's scripts can neither see nor alter it.

import { beginAnswering, concealFrame, endAnswering, sweepBanners, watchBanners } from "../banners/watch.ts";
import { clean, hideElements } from "../capture/cleaning.ts";
import { missingGlyphs } from "../capture/glyphs.ts";
import { showNotice } from "../capture/notice.ts";
import { expectResizes, hideCaret, holdStill, keepCaret, release, styleUntilRelease } from "../capture/stillness.ts";
import { awaitedImages, beginTour, endTour, noteStop, returnToTop, tourGaps, tourTo } from "../capture/tour.ts";
import { clearBarsFrom, clearPinned, growFrame, unrollAround } from "../capture/unroll.ts";
import { beginAction } from "../changes/action.ts";
import { activity } from "../changes/activity.ts";
import { followChanges, takeDomChanged } from "../changes/changes.ts";
import { mark } from "../changes/mark.ts";
import { ambientBoxes, finishTransitions, followMotion, skipShortAnimations } from "../changes/motion.ts";
import { nextFrame } from "../changes/next-frame.ts";
import { openWork, skipToLoadTimer } from "../changes/open-work.ts";
import { ask } from "../channel.ts";
import { breakdown } from "../diagnosis/breakdown.ts";
import { whatMoves } from "../diagnosis/moving.ts";
import { addedSinceMark, idOf } from "../dom/handles.ts";
import { readSheetsWhenIdle } from "../dom/hover.ts";
import { extent, screenEdges, scrollToElement, scrollToPoint } from "../dom/scrolling.ts";
import { beGuest, leavePage, removeListenersOnDetach, standing } from "../guest/attachment.ts";
import { hearInput } from "../guest/input.ts";
import { aim, coverOfFrame, elementAt, placeOfFrame, targetFacts } from "../input/aim.ts";
import { beforeCalendar, leaveField, openedCalendar } from "../input/calendars.ts";
import { clickMissed, expectClick, interceptClicks, mutePointer } from "../input/click-interceptor.ts";
import { followDownloadLinks } from "../input/download-links.ts";
import { choose, fieldOf, focusedField, pick } from "../input/fields.ts";
import { answerPicker, giveFiles, holdPickers, isPicking } from "../input/files.ts";
import {
  beforeOpening,
  crossOfTag,
  enhancedSelectOf,
  isExpanded,
  leaveListOver,
  listOf,
  scrollList,
  tracesOf,
} from "../input/lists.ts";
import { sectionsIn, sliderOf } from "../input/numbers.ts";
import { endsOfWords, selectText } from "../input/selection.ts";
import { followKeys, paste, selectedText } from "../input/transfer.ts";
import { announceChange, focus, guardTyping, keyStrayed } from "../input/typing.ts";
import { closeAccount } from "../look/account.ts";
import { inventory, standingOfFrame } from "../look/inventory.ts";
import { boxesOf, factsOf, look } from "../look/look.ts";
import { metadata } from "../look/metadata.ts";
import { knowOnly, sample, watch, watchFromStart } from "../look/sightings.ts";
import { AGENT } from "../names.ts";
import { detailsOfRefs } from "../outline/controls.ts";
import { readLines } from "../outline/lines.ts";
import { find, selectorFault } from "../selectors/find.ts";
import { lastingSelector } from "../selectors/lasting.ts";
import { nearestTo } from "../selectors/nearest.ts";
import { query } from "../selectors/query.ts";
import { describeMatches, relationOf, standingOfMatches } from "../selectors/records.ts";
import type { Scope } from "../selectors/scopes.ts";
import { readDatabases, writeDatabases } from "../storage/databases.ts";
import { plainSpots } from "../text/plain-sight.ts";
import { isSpanLeaving, locateSpans, presentSpan, removeInk, restoreSpans } from "../text/spans.ts";

const agent = {
  activity,
  aim,
  ambientBoxes,
  beginAnswering,
  beginTour,
  concealFrame,
  endAnswering,
  sweepBanners,
  watchBanners,
  boxesOf,
  choose,
  announceChange,
  answerPicker,
  beforeCalendar,
  beforeOpening,
  crossOfTag,
  enhancedSelectOf,
  elementAt,
  endsOfWords,
  focusedField,
  holdPickers,
  isExpanded,
  isPicking,
  keyStrayed,
  leaveField,
  leaveListOver,
  listOf,
  missingGlyphs,
  mutePointer,
  styleUntilRelease,
  openedCalendar,
  paste,
  scrollList,
  sectionsIn,
  selectText,
  selectedText,
  sliderOf,
  tracesOf,
  clean,
  hideElements,
  coverOfFrame,
  describeMatches,
  relationOf,
  standingOfMatches,
  detailsOfRefs,
  readLines,
  readSheetsWhenIdle,
  addedSinceMark,
  mark,
  readDatabases,
  writeDatabases,
  endTour,
  expectClick,
  expectResizes,
  extent,
  factsOf,
  fieldOf,
  find,
  finishTransitions,
  focus,
  standingOfFrame,
  giveFiles,
  openWork,
  skipToLoadTimer,
  gateAction: () => ask("gateAction"),
  hideCaret,
  holdStill,
  idOf,
  inventory,
  isSpanLeaving,
  locateSpans,
  look,
  metadata,
  nearestTo,
  nextFrame,
  pick,
  placeOfFrame,
  plainSpots,
  presentSpan,
  clickMissed,
  release,
  removeInk,
  restoreSpans,
  scrollToElement,
  scrollToPoint,
  showNotice,
  takeDomChanged,
  targetFacts,
  tourTo,
  tourGaps,
  awaitedImages,
  noteStop,
  returnToTop,
  clearBarsFrom,
  clearPinned,
  growFrame,
  screenEdges,
  unrollAround,
  watchFromStart,
  lastingSelector,
  keepCaret,
  skipShortAnimations: () => skipShortAnimations(sample),
  selectorFaults: (selectors: string[]) => selectors.map(selectorFault),
  matchesAny: (selectors: string[]) => selectors.map((selector) => query(selector).elements.length > 0),
  /** Undefined in a sandboxed document or an error page, which have none. */
  storage: () =>
    origin === "null" ? undefined : { local: Object.entries(localStorage), session: Object.entries(sessionStorage) },
  setStorage(local: [string, string][], session: [string, string][]) {
    for (const [name, value] of local) localStorage.setItem(name, value);
    for (const [name, value] of session) sessionStorage.setItem(name, value);
  },
  /** Looks, and from then on tells Node of any other text that appears. */
  lookAndWatch(scopes: Scope[], mayReuse?: boolean) {
    const seen = look(scopes, mayReuse);
    knowOnly(seen.passages);
    watch(scopes);
    return seen;
  },
  beginAction,
  beforeInput: closeAccount,
  beGuest,
  hearInput,
  leavePage,
  standing,
  breakdown,
  whatMoves,
};

export type Agent = typeof agent;

if (!Reflect.has(globalThis, AGENT)) {
  Reflect.set(globalThis, AGENT, agent);
  removeListenersOnDetach();
  followChanges();
  followMotion();
  interceptClicks();
  guardTyping();
  followKeys();
  followDownloadLinks();
  addEventListener("focusin", hideCaret, true);
}
