// Where a pointer step acts, and with which button and keys.
import { z } from "zod";
import { selector } from "../values.ts";

/** In CSS pixels. */
export const point = z.object({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof point>;

const modifier = z.enum(["Alt", "Control", "Meta", "Shift"]);
export type Modifier = z.infer<typeof modifier>;

export const modifiers = z.array(modifier).max(4).optional().describe("Keys to hold down.");

export const nth = z.int().min(0).optional().describe("Which match of selector, from 0.");

export const pointerFields = {
  selector: selector.optional(),
  nth,
  x: z.number().optional().describe("CSS pixels from the viewport's left edge or, with selector, from the element's."),
  y: z.number().optional(),
  position: point.optional().describe("The same as x and y."),
  button: z.enum(["left", "right", "middle"]).optional(),
  modifiers,
};

type PointerFields = z.output<z.ZodObject<typeof pointerFields>>;
export type PointerOptions = Pick<PointerFields, "button" | "modifiers">;
export type PointerTarget = Omit<PointerFields, keyof PointerOptions> & { timeout?: number };

export const offsetOf = ({ x, y, position }: PointerTarget): Point | undefined =>
  position ?? (x === undefined || y === undefined ? undefined : { x, y });

export function checkPoint({ x, y, position }: PointerTarget, context: z.RefinementCtx): void {
  if ((x === undefined) !== (y === undefined))
    context.addIssue({ code: "custom", path: [x === undefined ? "x" : "y"], message: "give both x and y" });
  else if (position && x !== undefined && (x !== position.x || y !== position.y))
    context.addIssue({ code: "custom", path: ["position"], message: "give position, or x and y, not both" });
}

export function checkPointer(target: PointerTarget, context: z.RefinementCtx): void {
  checkPoint(target, context);
  if ((target.selector ?? target.position ?? target.x ?? target.y) === undefined)
    context.addIssue({ code: "custom", path: ["selector"], message: "is required, unless x and y are given" });
}
