import type { Expectation, ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Check } from "../../contract/browsing/verify.ts";
import { rounded } from "../../vision/boxes.ts";
import type { Analysis } from "../analysis.ts";
import { findTitle, findUrl } from "./address.ts";
import type { CheckDetail } from "./detail.ts";
import { findDialog } from "./dialog.ts";
import { findDownload } from "./download.ts";
import { findElement } from "./element.ts";
import { findLogged, findProbed } from "./probed.ts";
import { findRequest } from "./request.ts";
import { findChange, findLikeness } from "./screen.ts";
import { findText } from "./text.ts";

type Finder<Of> = (expectation: Of, analysis: Analysis, index: number) => CheckDetail;

const FINDERS: { [Type in Expectation["type"]]: Finder<ExpectationOf<Type>> } = {
  text: findText,
  url: findUrl,
  title: findTitle,
  element: findElement,
  dialog: findDialog,
  changed: findChange,
  request: findRequest,
  download: findDownload,
  console: findLogged,
  storage: findProbed,
  value: findProbed,
  layout: findProbed,
  looksLike: findLikeness,
};

const MOST_BOXES = 10;

export interface Checked extends Check {
  detail: CheckDetail;
}

export function checkAll(expectations: Expectation[], analysis: Analysis): Checked[] {
  return expectations.map((expectation, index) => {
    const detail = (FINDERS[expectation.type] as Finder<Expectation>)(expectation, analysis, index);
    const { holds, heldBefore, unknown, actual, transient, boxes = [] } = detail;
    const wanted = !expectation.not;
    if (isNegative({ expectation }) && isOnlyCovered(detail, analysis)) detail.doubt = COVERED;
    return {
      expectation,
      passed: holds === wanted && !unknown,
      actual,
      // "Nothing changed" is a claim about the steps, and could not hold before them.
      heldBefore: expectation.type !== "changed" && heldBefore === wanted,
      transient: transient || undefined,
      regions: boxes.slice(0, MOST_BOXES).map(rounded),
      detail,
    };
  });
}

const COVERED = "What should be gone is still on the page, under something else";

function isOnlyCovered({ locate }: CheckDetail, { before, after: { covered = [] } }: Analysis): boolean {
  const earlier = covered.length > 0 && locate ? locate(before) : [];
  const letters = (text: string) => text.replaceAll(" ", "");
  // It is kept by text node, and a passage may have several.
  const hidden = letters(covered.join(""));
  return earlier.length > 0 && earlier.every(({ text }) => hidden.includes(letters(text)));
}

export const isNegative = ({ expectation }: Pick<Check, "expectation">): boolean =>
  ("count" in expectation && expectation.count === 0) !== !!expectation.not;

/** It holds because of the steps. */
export const isFresh = ({ passed, heldBefore, detail }: Checked): boolean => passed && !heldBefore && !detail.doubt;
