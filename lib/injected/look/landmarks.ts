// Finds the things on a page that bear on a verdict: dialogs, refused fields and challenges.
import type { Challenge } from "../../contract/evidence.ts";
import { changes } from "../changes/changes.ts";
import type { Appearances } from "../dom/appearance.ts";
import { hueName, rgba } from "../dom/colour.ts";
import { inViewport, shareOfViewport } from "../dom/rect.ts";
import { BUTTON_INPUTS, FIELDS, nameOf, standIns } from "../dom/roles.ts";
import { isSeen, isShown } from "../dom/sight.ts";
import { closest, contains, lineage, queryAll, type Root, squeeze } from "../dom/tree.ts";
import { readRuns } from "../text/text-runs.ts";

export const BUTTONS = `button, [role=button], ${BUTTON_INPUTS}`;
export const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";

const MOST_FIELDS = 500;

export function seenText(element: Element, appearanceOf: Appearances): string {
  const runs = readRuns(element, appearanceOf).filter(({ doubtful }) => !doubtful);
  return runs.map(({ text }) => text).join("\n");
}

export function openDialogs(roots: Root[], appearanceOf: Appearances): Element[] {
  const declared = queryAll(DIALOGS, roots).filter(
    (dialog) => isSeen(dialog, appearanceOf) && dialog.matches(":not(:empty)"),
  );
  const outermost = declared.filter(
    (dialog) => !declared.some((other) => other !== dialog && other.contains(dialog) && !dialog.matches(":modal")),
  );
  return outermost.length > 0 ? outermost : homeMadeDialog(appearanceOf);
}

/** No role, but the shape of one: something with a button, in front of a see-through veil over the whole screen. */
function homeMadeDialog(appearanceOf: Appearances): Element[] {
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const veil = stack.find((element) => isVeil(element, appearanceOf));
  const front = stack[0];
  if (!veil || !front) return [];
  const dialog = contains(veil, front)
    ? veil
    : [...lineage(front)].findLast((at) => !contains(at, veil) && appearanceOf(at).style.position !== "static");
  return dialog?.querySelector(`${BUTTONS}, a`) && dialog.getBoundingClientRect().height <= innerHeight * 1.5
    ? [dialog]
    : [];
}

function isVeil(element: Element, appearanceOf: Appearances): boolean {
  const { style, opacity } = appearanceOf(element);
  const paint = rgba(style.backgroundColor)[3] * opacity;
  return (
    /fixed|absolute/.test(style.position) &&
    paint > 0.05 &&
    paint < 0.95 &&
    shareOfViewport(element.getBoundingClientRect()) > 0.9
  );
}

export function isModal(dialog: Element, appearanceOf: Appearances): boolean {
  if (dialog.matches(":modal, [aria-modal=true], [role=alertdialog]")) return true;
  return document.elementsFromPoint(2, innerHeight / 2).some((element) => isVeil(element, appearanceOf));
}

export function invalidFields(roots: Root[], appearanceOf: Appearances): { field: Element; message: string }[] {
  const refused = [...changes.refused].filter((field) => field.isConnected && field.matches(":invalid"));
  const outlined = queryAll(FIELDS, roots)
    .slice(0, MOST_FIELDS)
    .filter((field) => isOutlinedInRed(field, appearanceOf));
  const flagged = [...queryAll(`[aria-invalid=true], :is(${FIELDS}).is-invalid`, roots), ...outlined];
  const shown = flagged.filter((field) => [field, ...standIns(field)].some((each) => isShown(each, appearanceOf)));
  return [...new Set([...refused, ...shown])].slice(0, 20).map((field) => {
    const ids = squeeze(field.getAttribute("aria-errormessage") ?? field.getAttribute("aria-describedby")).split(" ");
    const notes = ids
      .flatMap((id) => (field.getRootNode() as Root).getElementById(id) ?? [])
      .map((note) => seenText(note, appearanceOf));
    const reason = squeeze(notes.join(" ")) || (field as HTMLInputElement).validationMessage || "marked invalid";
    return { field, message: `${nameOf(field).replace(/\s*:$/, "") || field.localName}: ${reason}` };
  });
}

/** Fields that an action turned red, and that have stayed so. A second refusal changes nothing on them. */
const turnedRed = new WeakSet<Element>();

/** A red border may also be a brand's, or a style sheet's answer to any empty field. */
function isOutlinedInRed(field: Element, appearanceOf: Appearances): boolean {
  const isMarked = field.matches("[class*=error i], [class*=error i] > *");
  const isRestyled = changes.touched.has(field) && !changes.written.has(field) && !field.matches(":focus, :invalid");
  if (!isMarked && !isRestyled && !turnedRed.has(field)) return false;
  const { borderBottomWidth, borderBottomColor } = appearanceOf(field).style;
  const isRed = borderBottomWidth !== "0px" && hueName(rgba(borderBottomColor), 45) === "red";
  if (!isRed) turnedRed.delete(field);
  else if (isRestyled) turnedRed.add(field);
  return isRed;
}

const CAPTCHAS =
  "iframe:is([src*=captcha i], [src*=turnstile], [src*='challenges.cloudflare'], [src*=arkoselabs], [title*=captcha i]):not([src*='size=invisible']), .g-recaptcha, .h-captcha, .cf-turnstile, :is(input, img, div):is([name*=captcha i], [id*=captcha i], [alt*=captcha i], [class~=captcha i])";
const HUMAN_CHECK = /not a robot|(?:are|'re|’re|am|'m|’m) (?:a )?human|kein roboter|pas un robot|no soy un robot/i;
const CODE_FIELD =
  /\b(?:t?otp|2fa|mfa|one.?time|(?:verification|authentication|authenticator|sms|login|sign.?in|\d.digit).?code)\b/i;
const SIGN_IN =
  /log.?in|log.?on|sign.?in|anmeld|einloggen|connexion|connecter|iniciar|entrar|acced|войти|登录|登入|ログイン|로그인|session|password to continue/i;

export function challenges(roots: Root[], appearanceOf: Appearances): { element: Element; kind: Challenge["kind"] }[] {
  const shown = (css: string) =>
    queryAll<HTMLInputElement>(css, roots).filter((element) => isShown(element, appearanceOf));
  const inputs = shown("input:not([type=hidden], [type=checkbox], [type=radio])").slice(0, 100);
  const words = (input: HTMLInputElement) => `${input.name} ${input.id} ${nameOf(input)}`.replace(/[_-]/g, " ");
  const digits = inputs.filter((input) => input.maxLength === 1);
  const boxForEachDigit = digits.length >= 4 && digits.length <= 8 ? digits[0] : undefined;
  const code =
    inputs.find((input) => input.autocomplete.includes("one-time-code") || CODE_FIELD.test(words(input))) ??
    boxForEachDigit;
  // On a page that has just loaded, one far below belongs to some other form.
  const standsInTheWay = (element: Element) => changes.acting || inViewport(element.getBoundingClientRect());
  const services = shown(CAPTCHAS).filter((element) => !closest(element, "button, .grecaptcha-badge"));
  const homeMade = queryAll("input[type=checkbox]:not(:checked), [role=checkbox]:not([aria-checked=true])", roots)
    .slice(0, 20)
    .filter((box) => HUMAN_CHECK.test(nameOf(box)) && isShown(box, appearanceOf));
  const captcha = [...services, ...homeMade].find(standsInTheWay);
  const login = inputs.find((input) => input.type === "password" && asksToSignIn(input, inputs));
  const found = { second_factor: code, captcha, login } as const;
  return (["second_factor", "captcha", "login"] as const).flatMap((kind) =>
    found[kind] ? [{ element: found[kind], kind }] : [],
  );
}

/** One password with at most a name beside it, in view; a settings form has more, or asks for a new one. */
function asksToSignIn(password: HTMLInputElement, inputs: HTMLInputElement[]): boolean {
  const form = password.form ?? closest(password, DIALOGS) ?? document.body;
  const fields = inputs.filter((input) => contains(form, input) && !input.matches(BUTTON_INPUTS));
  if (
    password.autocomplete === "new-password" ||
    fields.length > 2 ||
    fields.some((other) => other !== password && other.type === "password")
  )
    return false;
  if (!inViewport(password.getBoundingClientRect())) return false;
  return fields.length === 2 || password.autocomplete === "current-password" || SIGN_IN.test(form.textContent ?? "");
}
