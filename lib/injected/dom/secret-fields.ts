// Which fields hold a secret: a password, a card's number or code, a one-time code. Node is told what they hold.

import { SECRET } from "../names.ts";
import { targetOf } from "./components.ts";
import { keyOf } from "./handles.ts";
import { queryAll, squeeze } from "./tree.ts";

const TEXT_TYPE = /^(?:text|password|tel|number)$/;
const AUTOCOMPLETE = /(?:^| )(?:(?:current|new)-password|cc-(?:number|csc)|one-time-code)(?: |$)/i;
const NAME = /(?:passw(?:or)?d|passphrase|pwd|(?:card|cc).?num(?:ber)?|cv[cv])(?:.?confirm\w*)?\d?\]?$/i;
const LABEL = /^(?:(?:your|new|current|old|confirm|repeat) )*(?:password|passphrase|card number|cv[cv])\W*$/i;
/** Visa, Mastercard, American Express and Discover. */
const CARD = /^(?:(?:4\d|5[1-5]|2[2-7]|6[05])\d{14}|3[47]\d{13})$/;

/** "Show password" changes a field's type, or puts a field of the same name in its place. */
const known = new WeakSet<Element>();
const knownNames = new Set<string>();

export function isSecretField(field: Element): boolean {
  if (known.has(field)) return true;
  if (!(field instanceof HTMLInputElement) || !TEXT_TYPE.test(field.type)) return false;
  const names = [field.name, field.id].filter(Boolean);
  const labels = [field.ariaLabel, field.placeholder, ...[...(field.labels ?? [])].map((label) => label.textContent)];
  const isSecret =
    field.type === "password" ||
    AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "") ||
    names.some((name) => knownNames.has(name) || NAME.test(name)) ||
    labels.some((label) => LABEL.test(squeeze(label))) ||
    getComputedStyle(field).getPropertyValue("-webkit-text-security") === "disc";
  if (!isSecret) return isCardNumber(field.value);
  known.add(field);
  for (const name of names) knownNames.add(name);
  return true;
}

/** By its issuer's prefix and its Luhn check digit. */
function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, "");
  if (!CARD.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighted.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

function reportSecret(field: Element): void {
  const { value } = field as HTMLInputElement;
  if (isSecretField(field) && value) Reflect.get(globalThis, SECRET)?.(JSON.stringify([keyOf(field), value]));
}

const onInput = (event: Event): void => reportSecret(targetOf(event) as Element);

/** Reports what is there already, whether a person, a script or the server put it in, and all that is typed from now on. */
export function reportSecrets(): void {
  for (const field of queryAll("input")) reportSecret(field);
  addEventListener("input", onInput, true);
}
