// Reads a call in the light of earlier ones on the same page, as if their typing and their failed tries had been its setup.

import type { Evidence, Look, Passage, Try } from "../../contract/evidence.ts";
import { signature } from "../../evidence/passages.ts";
import { endpointOf } from "../../evidence/requests.ts";
import type { Entry } from "../../ledger/ledger.ts";
import { decisiveInput, judgedInputs } from "./steps.ts";

/** A key that is pressed at the focus goes by the field before it. */
export const controlOf = (evidence: Evidence): string | undefined =>
  (decisiveInput(evidence)?.target ?? judgedInputs(evidence).findLast(({ target }) => target)?.target)?.selector;

/** The earlier tries that the steps repeat: by the same control, or by a write to the same place. */
export function triesRepeated(evidence: Evidence, writes: Entry[]): Try[] {
  const [control, endpoints] = [controlOf(evidence), writes.map(endpointOf)];
  const isRepeated = ({ target, sentTo }: Try) =>
    (control !== undefined && target === control) || sentTo.some((endpoint) => endpoints.includes(endpoint));
  return evidence.earlier?.tries.filter(isRepeated) ?? [];
}

export function withEarlier(evidence: Evidence, repeated: Try[]): Evidence {
  const { earlier, inputs, loaded, before, after } = evidence;
  if (!earlier) return evidence;
  const previews = new Set(earlier.previews);
  const withPreviews = (look: Look): Look => ({
    ...look,
    passages: look.passages.map((each) => (previews.has(signature(each)) ? { ...each, mirrored: true } : each)),
  });
  return {
    ...evidence,
    inputs: [...earlier.typing, ...inputs],
    loaded: repeated.length > 0 ? withoutComplaints(loaded ?? before, repeated) : loaded,
    before: withPreviews(before),
    after: withPreviews(after),
  };
}

/** A form that is refused twice shows the same error twice, and the second one counts as new. */
function withoutComplaints(look: Look, tries: Try[]): Look {
  const [said, marked] = [tries.flatMap(({ said }) => said), tries.flatMap(({ marked }) => marked)];
  const isOwn = ({ selector }: { selector: string }) => !marked.includes(selector);
  return {
    ...look,
    passages: look.passages.filter(({ text }) => !said.includes(text)),
    invalid: look.invalid.filter(isOwn),
    challenges: look.challenges.filter(isOwn),
    dialogs: look.dialogs.filter(isOwn),
  };
}

/** An earlier attempt caused it, and the page has not written it again. */
export const isLeftOver = ({ passages }: { passages: Passage[] }, { repeated }: { repeated: Try[] }): boolean =>
  passages.every(({ text, written }) => !written && repeated.some(({ said }) => said.includes(text)));
