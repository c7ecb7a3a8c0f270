// Finishes the entry in a date field whose calendar has opened, so that the page takes the value or is seen to drop it.
import type { Field } from "../../../injected/input/fields.ts";
import { Obstacle } from "../../page/locate.ts";
import { settle } from "../../settle/settle.ts";
import type { Call } from "../call.ts";
import { aFrameLater, unlessLeaving } from "../leaving.ts";
import { clickSpot } from "../pointer/click.ts";
import { approach } from "../pointer/reach.ts";
import { type Reached, readBack } from "./reach-field.ts";

const DATE_OR_TIME = /^\s*(?:\d{1,4}[-./:]\d{1,2}|(?:\d\d? )?\p{L}{3,9}\.? \d)[\d\p{L} ,.:/-]{0,24}$/u;
const DRAWN_WITHIN_MS = 500;

export const mayOpenCalendar = (value: string): boolean => DATE_OR_TIME.test(value);

export async function expectCalendar(call: Call, { frame, field, placed }: Reached): Promise<void> {
  // A calendar that opens under the pointer shows the day there in place of the field's text.
  if (call.page.tab.pointer) await approach(call, { placed, id: field.id, visibility: 2 }, { purpose: "field" });
  await frame.call("beforeCalendar", field.id);
}

/** The field afterwards. Undefined if there was no calendar. */
export async function closeCalendar(call: Call, reached: Reached, index: number): Promise<Field | undefined> {
  const { frame, field, placed } = reached;
  const drawn = () => settle(call, Date.now() + DRAWN_WITHIN_MS, true);
  await drawn();
  const calendar = await aFrameLater(call, () => frame.call("openedCalendar", field.id));
  if (!calendar) return undefined;
  for (const until = Date.now() + 2 * DRAWN_WITHIN_MS; calendar.confirm !== undefined && Date.now() < until; ) {
    const spot = await approach(call, { placed, id: calendar.confirm, visibility: 2 }, { purpose: "click" });
    if (!(spot instanceof Obstacle) && (await clickSpot(call, spot, index, {}))) break;
  }
  await unlessLeaving(call, frame.call("leaveField", field.id));
  await drawn();
  // A calendar may put the old value back only some frames after it has closed.
  await readBack(call, reached);
  return readBack(call, reached);
}
