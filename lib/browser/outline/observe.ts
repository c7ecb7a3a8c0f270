// The outline, with the same facts as lists for programs. Their names are those that PageBolt's clients read.
import type { Observation, ObserveOptions } from "../../contract/browsing/observe.ts";
import type { Control, ControlDetails } from "../../injected/outline/controls.ts";
import type { Line } from "../../injected/outline/lines.ts";
import { rounded } from "../../vision/boxes.ts";
import { askFrames, fromFrame, type PlacedFrame, qualify, reread } from "../page/frames.ts";
import type { Visit } from "../page/visit.ts";
import { outlineOf } from "./outline.ts";
import { controlsOf, wordsOf } from "./write.ts";

type Listed = Control & ControlDetails;

const FIELD_ROLES = /^(?:textbox|searchbox|combobox|checkbox|radio|spinbutton|file)$/;
const WORDS_OF_AN_ARTICLE = 300;
const LONGEST_CONTENT = 200_000;

export function observe(visit: Visit, options: ObserveOptions & { timeout?: number }): Promise<Observation> {
  return reread(visit, async () => {
    const { text, title, truncated, shown, lines, frames } = await outlineOf(visit, options);
    const { tab, journal } = visit.page;
    const listed = await withDetails(frames, shown.flatMap(({ controls }) => controls).slice(0, options.maxElements));
    const shownLines = [...new Set(shown.map(({ line }) => line))];
    const content = contentOf(lines);
    const pageType = typeOf(lines.flatMap(controlsOf), content.wordCount);
    return {
      url: tab.url,
      title,
      outline: text,
      elements: listed.map((control) => elementOf(control, options.includeRects)),
      truncated,
      pageType,
      metadata: { httpStatusCode: tab.status },
      headings: shownLines.flatMap((line) => (line.level ? { level: line.level, text: wordsOf(line) } : [])),
      forms: formsOf(listed),
      actions: actionsOf(listed, pageType),
      stats: { elementCount: listed.length, estimatedTokens: Math.ceil(text.length / 4) },
      ...(options.format === "flatdomtree" && flatTree(listed)),
      content: options.includeContent ? content : undefined,
      ariaTree: options.includeAriaTree
        ? { role: "document", name: title, children: shownLines.flatMap(nodesOf) }
        : undefined,
      console: options.includeConsole
        ? { messages: [...journal.console], truncated: journal.overflowed.has("console") }
        : undefined,
    };
  });
}

async function withDetails(frames: PlacedFrame[], controls: Control[]): Promise<Listed[]> {
  const refs = controls.map(({ ref }) => ref);
  const answers = await askFrames(refs.length > 0 ? frames : [], async (placed) => {
    const details = await placed.frame.call("detailsOfRefs", refs);
    const found = Object.values(details);
    await qualify(frames, placed, [...found, ...found.flatMap(({ form }) => form ?? [])]);
    for (const each of found) each.box = rounded(fromFrame(placed, each.box));
    return details;
  });
  const details: Record<number, ControlDetails> = Object.assign({}, ...answers.map(({ answer }) => answer));
  return controls.flatMap((control) =>
    details[control.ref] ? ({ ...control, ...details[control.ref] } as Listed) : [],
  );
}

const idOf = ({ ref }: Control): string => `e${ref}`;

function elementOf(control: Listed, withRect?: boolean): Observation["elements"][number] {
  const { role, name, selector, state, type, href, box } = control;
  const rect = withRect ? { x: box.x, y: box.y, w: box.width, h: box.height } : undefined;
  return { id: idOf(control), role, name, selector, state: state.length > 0 ? state : undefined, type, href, rect };
}

function contentOf(lines: Line[]): NonNullable<Observation["content"]> {
  const marked = lines.flatMap((line) => {
    const mark = line.level ? `${"#".repeat(line.level)} ` : line.kind === "item" ? "- " : "";
    const words = wordsOf(line);
    return words ? [mark + words] : [];
  });
  const markdown = marked.join("\n\n").slice(0, LONGEST_CONTENT).toWellFormed();
  return { markdown, wordCount: markdown.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length };
}

function typeOf(controls: Control[], words: number): Observation["pageType"] {
  const fields = controls.filter(({ role }) => FIELD_ROLES.test(role));
  const passwords = fields.filter(({ type }) => type === "password").length;
  if (passwords > 0) return passwords === 1 && fields.length <= 4 ? "login" : "signup";
  if (words >= WORDS_OF_AN_ARTICLE && fields.length < 3) return "article";
  if (fields.length === 1 && fields[0]?.role === "searchbox") return "search";
  return fields.length > 1 ? "form" : "generic";
}

function formsOf(listed: Listed[]): Observation["forms"] {
  return [...Map.groupBy(listed, ({ form }) => form?.selector).values()].flatMap((controls) => {
    const form = controls[0]?.form;
    return form ? { ...form, fieldIds: controls.filter(({ role }) => FIELD_ROLES.test(role)).map(idOf) } : [];
  });
}

function actionsOf(listed: Listed[], pageType: Observation["pageType"]): Observation["actions"] {
  const password = listed.find(({ type }) => type === "password");
  const withRole = (wanted: string) => listed.filter(({ role }) => role === wanted);
  const beside = listed.filter(({ form, role }) => form?.selector === password?.form?.selector && role !== "link");
  const groups = {
    [pageType]: password ? beside : [],
    search: withRole("searchbox"),
    primary: withRole("button").slice(0, 5),
    navigation: withRole("link").slice(0, 10),
  };
  return Object.entries(groups).flatMap(([intent, group]) =>
    group.length > 0 ? { intent, elementIds: group.map(idOf) } : [],
  );
}

function flatTree(listed: Listed[]): Pick<Observation, "dom_text" | "selectors"> {
  const safe = (name: string) => name.replace(/[<>[\]]/g, " ");
  return {
    dom_text: listed.map(({ ref, tag, name }) => `[${ref}]<${tag}>${safe(name)}</${tag}>`).join("\n"),
    selectors: Object.fromEntries(listed.map(({ ref, selector }) => [ref, selector])),
  };
}

function nodesOf(line: Line): { role: string; name: string }[] {
  const words = wordsOf({ ...line, parts: line.parts.filter((part) => typeof part === "string") });
  const own = words ? [{ role: line.kind === "item" ? "listitem" : (line.kind ?? "text"), name: words }] : [];
  return [...own, ...controlsOf(line).map(({ role, name }) => ({ role, name }))];
}
