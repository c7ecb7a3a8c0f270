import { BaseSequencer } from "vitest/node";

const SLOW = /corpus-in-browser|real-pages|real-apps|smoke|examples|widgets|hostile-pages|jobs\/faults/;

/** Vitest starts the largest files first, but these are short and take long. Started last, they would run alone. */
export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
