// What a look must take in besides the page's text.
import type { Expectation } from "../../contract/browsing/expectations.ts";
import { phraseOf } from "../../evidence/passages.ts";
import type { Scope } from "../../injected/selectors/scopes.ts";
import type { StateProbe } from "./probes.ts";

export interface Interest {
  /** Selectors inside which text must be told apart. */
  scopes: string[];
  /** Selectors whose elements must be described. */
  elements: string[];
  /** Texts to look for in downloaded files. */
  inFiles: string[];
  /** Questions about the page's state. */
  probes: StateProbe[];
}

export function interestOf(expect: Expectation[], alsoScopes: string[] = []): Interest {
  const within = expect.flatMap((each) => ("within" in each && each.within ? [each.within] : []));
  const elements = expect.flatMap((each) => (each.type === "element" ? [each.selector] : []));
  const read = expect.flatMap((each) => (each.type === "element" && phraseOf(each) ? [each.selector] : []));
  return {
    scopes: [...new Set([...within, ...read, ...alsoScopes])],
    elements: [...new Set([...elements, ...within])],
    inFiles: expect.flatMap((each) => (each.type === "download" && each.text ? [each.text] : [])),
    probes: expect.filter((each) => each.type === "storage" || each.type === "value"),
  };
}

export const scopesOf = ({ scopes }: Interest): Scope[] => scopes.map((selector) => ({ selector, here: selector }));
