// Keeps banners out of sight from the moment they appear, and answers them when Node says that it may.
import { onChange } from "../changes/changes.ts";
import { elementOf } from "../dom/handles.ts";
import { closest, contains } from "../dom/tree.ts";
import { conceal, reveal } from "./conceal.ts";
import { controlsOf, isBanner, panelsAround, suspects, withWrappers } from "./recognise.ts";
import { isRefusal, MENTIONS_COOKIES } from "./wording.ts";

/** The watch takes no more than a twentieth of a busy page's time. */
const REST_PER_MS_OF_WORK = 20;

const seen = new WeakSet<Element>();
let unanswered = false;
let paused = false;
/** The caller clicked "Cookie settings", and wants to see them. */
let invited = false;

function banners(): Element[] {
  const panels = invited ? [] : suspects();
  unanswered ||= panels.some((panel) => !seen.has(panel));
  for (const panel of panels) seen.add(panel);
  const found = panels.filter(isBanner);
  // A named bar inside a sticky header goes alone; the named parts of one banner go together.
  const whole = found.filter((panel) => controlsOf(panel).length > 0);
  const innermost = whole.filter((panel) => !whole.some((other) => other !== panel && contains(panel, other)));
  return (innermost.length > 0 ? innermost : found).map(withWrappers);
}

function sweep(): void {
  if (!paused && document.body) for (const banner of banners()) conceal(banner);
}

export function watchBanners(): void {
  let [scheduled, restUntil] = [false, 0];
  const run = () => {
    const startedAt = performance.now();
    sweep();
    [scheduled, restUntil] = [false, startedAt + (performance.now() - startedAt) * REST_PER_MS_OF_WORK];
  };
  onChange(() => {
    if (scheduled) return;
    scheduled = true;
    const restMs = restUntil - performance.now();
    if (restMs > 0) setTimeout(run, restMs);
    else requestAnimationFrame(run);
  });
  addEventListener("click", noteInvitation, true);
}

function noteInvitation(event: Event): void {
  const [target] = event.composedPath();
  const control =
    event.isTrusted && target instanceof Element ? closest(target, "button, a, [role=button]") : undefined;
  invited ||= MENTIONS_COOKIES.test(control?.textContent ?? "");
}

/** `unanswered`: something new here speaks of cookies. `isNotice`: this frame holds a banner and nothing else. */
export function sweepBanners(): { unanswered: boolean; isNotice: boolean } {
  sweep();
  return { unanswered, isNotice: window !== top && !!document.body && isBanner(document.body) };
}

/** Hides a frame that holds a notice, if it lies over the page. */
export function concealFrame(owner: number): boolean {
  const [panel] = invited ? [] : panelsAround(elementOf(owner));
  const banner = panel && withWrappers(panel);
  // A fixed app that embeds a video behind a notice is no banner.
  const holdsMore = (banner as HTMLElement | undefined)?.innerText?.trim().length ?? 0;
  if (!banner || holdsMore > 30) return false;
  conceal(banner);
  return true;
}

/** A consent manager's rules only recognise a banner that is showing. */
export function beginAnswering(): void {
  [paused, unanswered] = [true, false];
  reveal();
}

/** Unless a manager's rule has answered, clicks the button that refuses. It never accepts. */
export function endAnswering(answered: boolean, isNotice: boolean): boolean {
  const open = answered ? [] : isNotice ? [document.body] : banners();
  const refusals = open.flatMap(
    (banner) => controlsOf(banner).find(({ control, label }) => isRefusal(label) && isButton(control)) ?? [],
  );
  for (const { control } of refusals) control.click();
  paused = false;
  sweep();
  unanswered = false;
  return answered || refusals.length > 0;
}

/** Not a link to another page, nor a row of buttons whose words run together. */
const isButton = (control: Element): boolean =>
  !control.matches('a[href]:not([href^="#"], [href^="javascript:"]), :has(button, a, input)');
