// Writes lines as a model reads them. A page's own words can never read as a control, a ref or a line of ours.
import { isDeepStrictEqual } from "node:util";
import type { Control } from "../../injected/outline/controls.ts";
import type { Line } from "../../injected/outline/lines.ts";

const SHOWN_OPTIONS = 12;
/** Longer lines are cut into several, so that a budget can take part of them. */
const LONGEST_LINE = 600;

/** More controls than this that read the same, one after another, are said once: a calendar's squares, a hall's seats. */
const MOST_ALIKE = 12;

const UNSEEN = /[\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]/gu;
const LIKE_REF = /[[［⟦〚【]\s*(\p{L}\s*\p{N}+)\s*[\]］⟧〛】]|[[［](?=\s*e\s*(?:\d+\s*)?$)/giu;
const LIKE_CONTROL =
  /\b(button|link|clickable|file|\w+box|radio|switch|tab|\w+item\w*|option|slider|spinbutton|gridcell|pane|dialog|frame)(\s*)"([^"]*)"?/gi;
const LIKE_OURS = /^(?:[#(…\\]|- |(?:alert|status|row|dialog|frame|tabs)\s*:)/i;
const PLAIN_TYPES = /^(?:text|search|checkbox|radio|button|submit|reset|image|file|range|number)$/;

const plain = (text: string): string =>
  text
    .replace(UNSEEN, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed()
    .replace(LIKE_REF, (_, inside?: string) => (inside ? `(${inside})` : "("));

/** So that no secret is left in a part that would not be known for one. */
export const cutBetweenWords = (text: string, longest: number): string =>
  text.length > longest ? text.slice(0, longest).replace(/\S*$/, "…") : text;

export const quoted = (text: string): string => JSON.stringify(plain(text));
const asText = (text: string): string => plain(text).replace(LIKE_CONTROL, "$1$2'$3'");

function writeControl(control: Control, query = ""): string {
  const { ref, role, name, isSaid, hint, type = "text", value, options, state } = control;
  const isAsked = (option: string) => Number(query !== "" && option.toLowerCase().includes(query));
  const listed = options?.filter(Boolean).toSorted((a, b) => isAsked(b) - isAsked(a)) ?? [];
  const more = listed.length > SHOWN_OPTIONS ? [`+${listed.length - SHOWN_OPTIONS}`] : [];
  const words = [
    role,
    name && !isSaid && quoted(name),
    hint && `(${hint})`,
    !PLAIN_TYPES.test(type) && !name.toLowerCase().includes(type) && type,
    value && plain(value) && `= ${quoted(value)}`,
    listed.length > 0 && `(${[...listed.slice(0, SHOWN_OPTIONS).map(asText), ...more].join(", ")})`,
    ...state,
    `[e${ref}]`,
  ];
  return words.filter(Boolean).join(" ");
}

export const controlsOf = ({ parts }: Line): Control[] =>
  parts.filter((part) => typeof part === "object" && part !== null);

/** Its words alone, with those of its links. */
export const wordsOf = ({ parts }: Line): string =>
  plain(
    parts
      .map((part) => (typeof part === "string" ? part : part?.role === "link" && !part.isSaid ? part.name : ""))
      .join(" "),
  );

export interface Written {
  text: string;
  line: Line;
  controls: Control[];
}

/** A select lists first the options that have `query`, which is in lower case. */
export function write(line: Line, query?: string): Written[] {
  const { kind, level = 1, parts } = line;
  const indent = line.inDialog && kind !== "dialog" ? "  " : "";
  if (kind === "dialog" || kind === "frame")
    return [
      { text: `${indent}${kind}${wordsOf(line) && ` ${quoted(wordsOf(line).slice(0, 100))}`}:`, line, controls: [] },
    ];
  const prefix = kind === "heading" ? `${"#".repeat(level)} ` : kind === "item" ? "- " : kind ? `${kind}: ` : "";
  const written: Written[] = [];
  /** The cells that have begun since the last word. */
  let gaps = "";

  function put(text: string, controls: Control[] = []): void {
    const last = written.at(-1);
    if (last && last.text.length + text.length < LONGEST_LINE) last.text += ` ${gaps}${text}`;
    else {
      const guard = controls.length === 0 && !prefix && LIKE_OURS.test(text) ? "\\" : "";
      written.push({ text: indent + prefix + guard + gaps + text, line, controls: [] });
    }
    for (const control of controls) written.at(-1)?.controls.push(control);
    gaps = "";
  }

  for (const part of inRuns(parts)) {
    if (part === null) gaps += "| ";
    else if (typeof part !== "string") for (const [text, controls] of writeRun(part, query)) put(text, controls);
    else for (const piece of piecesOf(asText(kind === "row" ? part.replaceAll("|", "¦") : part))) put(piece);
  }
  const last = written.at(-1);
  if (last && gaps) last.text += ` ${gaps.trim()}`;
  return written;
}

type Run = [Control, ...Control[]];

/** Joins controls that differ in nothing but their refs, which follow on. */
function inRuns(parts: Line["parts"]): (string | null | Run)[] {
  const runs: (string | null | Run)[] = [];
  for (const part of parts) {
    const last = runs.at(-1);
    if (part === null || typeof part === "string") runs.push(part);
    else if (Array.isArray(last) && goesOn(last, part)) last.push(part);
    else runs.push([part]);
  }
  return runs;
}

const goesOn = (run: Run, next: Control): boolean =>
  next.ref === run[0].ref + run.length && isDeepStrictEqual({ ...next, ref: run[0].ref }, run[0]);

function writeRun(run: Run, query?: string): [string, Control[]][] {
  if (run.length <= MOST_ALIKE) return run.map((control) => [writeControl(control, query), [control]]);
  return [
    [`${writeControl(run[0], query)} and ${run.length - 1} like it, up to [e${run[0].ref + run.length - 1}]`, run],
  ];
}

const piecesOf = (text: string): string[] =>
  (text.match(/.{1,400}(?: |$)|.{400}/gsu) ?? []).map((piece) => piece.trim());
