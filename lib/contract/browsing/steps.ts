import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { httpUrl, imageInput, isHttpUrl, milliseconds, selector, urlText } from "../values.ts";
import { mask, pdfFields, screenshotFields } from "./capture.ts";
import { checkOneOf, comparisonFields } from "./diff.ts";
import { expectations } from "./expectations.ts";
import { checkQuery, findTextFields } from "./find-text.ts";
import { inspectFields } from "./inspect.ts";
import { observeFields } from "./observe.ts";
import { checkPoint, checkPointer, modifiers, nth, point, pointerFields } from "./pointer.ts";

export const watchFields = {
  mode: z.enum(["change", "settle", "text"]).default("change"),
  text: z.string().trim().min(1).max(2000).optional().describe("What mode text waits for."),
  gone: z.boolean().optional().describe("Wait for the text to go."),
  timeoutSec: z.number().min(0).max(LIMITS.jobSec).default(10),
  settleSec: z.number().min(0).max(60).default(0.75).describe("How long the screen must stay still."),
  selector: selector.optional().describe("Watch only this element."),
  mask,
  since: imageInput.optional().describe("An earlier screenshot to compare with."),
};
export type WatchOptions = z.output<z.ZodObject<typeof watchFields>>;

export function checkWatch({ mode, text }: WatchOptions, context: z.RefinementCtx): void {
  if ((mode === "text") === (text !== undefined)) return;
  const message = mode === "text" ? "is required in mode text" : "applies only in mode text";
  context.addIssue({ code: "custom", path: ["text"], message });
}

const name = z.string().trim().min(1).max(200).optional();
const value = z.string().max(100_000);
const file = z.object({
  name: z.string().trim().min(1).max(255),
  contentType: z.string().trim().max(255).optional(),
  data: z
    .string()
    .overwrite((data) => data.replace(/^\s*data:[^,]*;base64,|\s/g, ""))
    .regex(/^[\w+/-]*={0,2}$/, "must be base64")
    .describe("Base64."),
});

const action = <Name extends string, Fields extends z.ZodRawShape>(action: Name, does: string, fields: Fields) =>
  z
    .object({
      action: z.literal(action),
      ...fields,
      timeout: milliseconds.optional(),
      optional: z.boolean().optional().describe("Continue if this step fails."),
    })
    .describe(does);

export const step = z.discriminatedUnion("action", [
  action("navigate", "Open a URL, or a path on the current site.", {
    url: urlText.refine((url) => url.startsWith("/") || isHttpUrl(url), "must be an http or https URL, or a path"),
  }),
  action("reload", "Reload the page.", {}),
  action("back", "Go back one page.", {}),
  action("tab", "Switch to another tab.", {
    tab: z
      .union([z.int().min(1), z.string().trim().min(1).max(2000)])
      .describe("Its number, or words in its title or URL."),
  }),
  action("close_tab", "Close the current tab, and return to the one before it.", {}),
  action("expect", "Wait until expectations hold.", { expect: expectations.min(1) }),
  action("click", "Click an element or a point.", {
    ...pointerFields,
    clickCount: z.int().min(1).max(3).optional(),
  }).superRefine(checkPointer),
  action("dblclick", "Double-click an element or a point.", pointerFields).superRefine(checkPointer),
  action("hover", "Move the pointer over an element or a point.", pointerFields).superRefine(checkPointer),
  action("check", "Tick a checkbox, radio button or switch.", { selector, nth }),
  action("uncheck", "Untick a checkbox or switch.", { selector, nth }),
  action("fill", "Replace the value of a field, an editor or a slider.", { selector, nth, value }),
  action("type", "Append to a field key by key, or type at the focus.", { selector: selector.optional(), nth, value }),
  action("select", "Choose an option, or a list of them, by value or label.", {
    selector,
    nth,
    value: z.union([value, z.array(value).max(100)]),
  }),
  action("select_text", "Select an element's text, or some words of it.", {
    selector,
    nth,
    text: z.string().trim().min(1).max(2000).optional(),
  }),
  action("press_key", "Press a key, such as Enter or Control+A.", {
    key: z.string().min(1).max(100),
    selector: selector.optional(),
    nth,
  }),
  action("scroll", "Scroll to an element or a position, or turn the wheel there by dx and dy.", {
    selector: selector.optional(),
    nth,
    x: z.number().optional(),
    y: z.number().optional(),
    dx: z.number().optional(),
    dy: z.number().optional(),
    modifiers,
  }).superRefine((step, context) => {
    if ((step.dx ?? step.dy) !== undefined) checkPoint(step, context);
    else if ((step.selector ?? step.x ?? step.y) === undefined)
      context.addIssue({ code: "custom", path: ["selector"], message: "give selector, or x and y, or dx and dy" });
  }),
  action("drag", "Drag an element onto another, to a point, or along a path.", {
    ...pointerFields,
    to: z.union([selector, point]).optional().describe("A point counts from the document's top left."),
    path: z.array(point).min(2).max(500).optional().describe("The points to drag through, measured like x and y."),
  }).superRefine((step, context) => {
    checkOneOf(step, ["to", "path"], context);
    if (!step.path) checkPointer(step, context);
    else if ((step.position ?? step.x ?? step.y) !== undefined)
      context.addIssue({ code: "custom", path: ["path"], message: "begins at its first point, so leave out x and y" });
  }),
  action("upload", "Give files to a file field.", { selector, nth, files: z.array(file).min(1).max(20) }),
  action("wait", "Wait for a fixed time.", { ms: milliseconds }),
  action("wait_for", "Wait until an element is visible.", { selector, nth }),
  action("evaluate", "Run a script in the page; its value is the result.", {
    script: z.string().min(1).describe("An expression, statements, a function or its body."),
  }),
  action("screenshot", "Take a screenshot.", { name, ...screenshotFields, nth }),
  action("pdf", "Print the page.", { name, ...pdfFields }),
  action("observe", "Read the page as an outline, with refs.", observeFields),
  action("inspect", "List the page's controls.", inspectFields),
  action("wait_for_change", "Wait for a change, for the screen to settle, or for text.", watchFields).superRefine(
    checkWatch,
  ),
  action("screen_diff", "Compare two earlier screenshots, by name, or two images.", {
    a: imageInput,
    b: imageInput,
    ...comparisonFields,
  }),
  action("find_text", "Find text on the page, or in an earlier screenshot.", findTextFields).superRefine(checkQuery),
  action("diff", "Compare the current page with another.", {
    name,
    url_b: httpUrl.optional(),
    html_b: z.string().optional(),
    selector_a: selector.optional(),
    selector_b: selector.optional(),
    fullPage: z.boolean().optional(),
    ...comparisonFields,
  }).superRefine((step, context) => checkOneOf(step, ["url_b", "html_b"], context)),
]);

export type Step = z.output<typeof step>;
export type Action = Step["action"];
export type StepOf<Name extends Action> = Extract<Step, { action: Name }>;

const makesOutput = ({ action }: Step): boolean => action === "screenshot" || action === "pdf" || action === "diff";

export const steps = z
  .array(step)
  .max(LIMITS.steps)
  .refine((list) => list.filter(makesOutput).length <= LIMITS.outputs, `may make at most ${LIMITS.outputs} outputs`);
