// A canvas changes with no trace in the DOM. This tells which ones a page's own loops may be drawing on.
import { tell } from "../channel.ts";
import { currentCause, isAmbient, now } from "./cause.ts";
import { wrap } from "./wrap.ts";

const DRAWS = [
  "clearRect",
  "fillRect",
  "strokeRect",
  "fill",
  "stroke",
  "fillText",
  "drawImage",
  "putImageData",
] as const;
/** Drawing that goes on for longer than this, whatever set it off, may be an animation. */
const ONE_DRAWING_MS = 100;

export function followCanvases(): void {
  const told = new WeakSet<Element>();
  const drawings = new WeakMap<Element, { epoch: number; since: number }>();
  const tellOf = (canvas: Element) => {
    told.add(canvas);
    tell("animatedCanvas", canvas);
  };
  for (const name of DRAWS)
    wrap(CanvasRenderingContext2D.prototype, name, (call, _, pen) => {
      const result = call();
      const { canvas } = pen as CanvasRenderingContext2D;
      if (told.has(canvas)) return result;
      const cause = currentCause();
      const known = drawings.get(canvas);
      const drawing = known?.epoch === cause.epoch ? known : { epoch: cause.epoch, since: now() };
      drawings.set(canvas, drawing);
      if (isAmbient(cause) || cause.loop !== undefined || now() - drawing.since > ONE_DRAWING_MS) tellOf(canvas);
      return result;
    });
  // Drawing of any other kind cannot be followed.
  for (const name of ["getContext", "transferControlToOffscreen"] as const)
    wrap(HTMLCanvasElement.prototype, name, (call, [kind], canvas) => {
      const result = call();
      if (kind !== "2d") tellOf(canvas as Element);
      return result;
    });
}
