// Sets a slider that the page draws itself: dragged near the value, and brought onto it with the arrow keys.
import { Obstacle } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { pressChord } from "../keys.ts";
import { aFrameLater } from "../leaving.ts";
import { movePointer, sendButton } from "../pointer/devices.ts";
import { approach } from "../pointer/reach.ts";
import type { Reached } from "./reach-field.ts";

const MOST_CORRECTIONS = 5;
/** ARIA's defaults. */
const [LEAST, GREATEST] = [0, 100];

export async function setSlider(
  call: Call,
  { frame, field, placed }: Reached,
  { selector, value }: { selector: string; value: string },
  left: () => number,
): Promise<void> {
  const wanted = value.trim() === "" ? Number.NaN : Number(value);
  const { now: start = LEAST, min = LEAST, max = GREATEST, track } = await frame.call("sliderOf", field.id);
  if (!(wanted >= min && wanted <= max))
    throw new StepFailure(
      "value_rejected",
      `${selector} does not take "${value}": give a number from ${min} to ${max}`,
    );
  const read = async () => (await aFrameLater(call, () => frame.call("sliderOf", field.id)))?.now ?? wanted;
  const isThere = (now: number) => Math.abs(now - wanted) <= (max - min) * 1e-9;
  let now = start;
  if (isThere(now)) return;

  const thumb = track && (await approach(call, { placed, id: field.id, visibility: 2 }, { purpose: "click" }));
  if (track && thumb && !(thumb instanceof Obstacle)) {
    let at = { x: thumb.x, y: thumb.y };
    await sendButton(call, "mousePressed", at);
    for (let moves = 0; moves < MOST_CORRECTIONS && !isThere(now); moves++) {
      const share = ((wanted - now) / (max - min)) * placed.scale;
      at = { x: at.x + track.x * share, y: at.y + track.y * share };
      await movePointer(call, at, {}, true);
      now = await read();
    }
    await sendButton(call, "mouseReleased", at);
    now = await read();
  }

  if (!isThere(now)) await frame.call("focus", field.id);
  while (!isThere(now) && left() > 0) {
    const earlier = now;
    await pressChord(call, [now < wanted ? "ArrowUp" : "ArrowDown"]);
    now = await read();
    if (now === earlier) now = await read();
    if (Math.abs(now - wanted) >= Math.abs(earlier - wanted)) break;
  }
  if (!isThere(now)) throw new StepFailure("value_rejected", `${selector} did not take the value: it stops at ${now}`);
}
