// Fills a date or a time that is drawn as one box for each number.
import type { Numbered } from "../../../injected/input/numbers.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { pressChord } from "../keys.ts";
import { aFrameLater, nextFrame } from "../leaving.ts";
import { focusOn, type Recipient, typeAtFocus } from "./keystrokes.ts";

const ISO_DATE = /^\s*\d{4}-\d\d-\d\d/;

/** What goes in each section. A date like 2026-01-31 is put in the page's order, and anything else is taken as it comes. */
export function partsFor(value: string, sections: Pick<Numbered, "max">[]): string[] | undefined {
  let parts: string[] = value.replace(/(?<=\d)T(?=\d)/, " ").match(/\d+|\p{L}+/gu) ?? [];
  const hasDate = ISO_DATE.test(value);
  if (hasDate) {
    const [year = "", month = "", day = "", ...time] = parts;
    const date = sections.slice(0, 3).map(({ max = 0 }) => (max > 31 ? year : max > 12 ? day : max > 0 ? month : ""));
    if (date.includes("")) return undefined;
    parts = [...date, ...time];
  }
  const hour = hasDate ? 3 : 0;
  const lacksHalfOfDay = parts.length === sections.length - 1 && /\d:\d\d\s*$/.test(value);
  if (lacksHalfOfDay && (sections[hour]?.max ?? 24) <= 12) {
    const hours = Number(parts[hour]);
    parts = [...parts.with(hour, String(hours % 12 || 12).padStart(2, "0")), hours < 12 ? "AM" : "PM"];
  }
  return parts.length === sections.length ? parts : undefined;
}

const holds = ({ now, text }: Numbered, part: string): boolean =>
  /^\d/.test(part)
    ? Number(/^\d+$/.test(text) ? text : now) === Number(part)
    : text.toLowerCase().startsWith(part.toLowerCase());

export async function fillSections(call: Call, to: Recipient, value: string): Promise<void> {
  const sections = await to.frame.call("sectionsIn", to.id);
  const shown = (each: Numbered[]) => JSON.stringify(each.map(({ text }) => text).join(" "));
  const parts = value.trim() ? partsFor(value, sections) : sections.map(() => "");
  if (!parts)
    throw new StepFailure(
      "value_rejected",
      `${to.selector} does not take "${value}": it has the parts ${shown(sections)}`,
    );
  for (const [index, { id }] of sections.entries()) {
    const part = parts[index] ?? "";
    if (!(await focusOn({ ...to, id }))) break;
    await nextFrame(call);
    if (!part) await pressChord(call, ["Delete"]);
    // One letter settles AM or PM, and the next would go to another section.
    for (const key of /^[ap]m$/i.test(part) ? part.slice(0, 1) : part) {
      await typeAtFocus(call, key);
      await nextFrame(call);
    }
  }
  const after = await aFrameLater(call, () => to.frame.call("sectionsIn", to.id));
  const isRight = (section: Numbered, index: number) => {
    const part = parts[index];
    return part ? holds(section, part) : !/\d/.test(section.text);
  };
  if (after && !after.every(isRight))
    throw new StepFailure("value_rejected", `${to.selector} did not take the value: it contains ${shown(after)}`);
}
