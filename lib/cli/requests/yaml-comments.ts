import { type Document, isPair, isScalar, visit } from "yaml";

export interface CutValue {
  offset: number;
  /** Whether the comment looks like the rest of the value, as in `#save` or `Order # 12`. */
  likely: boolean;
}

/** Fields of free text, in which ` # ` can be meant as part of the value. */
const FREE_TEXT = /^(?:text|value|query|expected|selector|within|script|html|html_?[ab])$/i;

/**
 * The unquoted values that a `#` may have cut short. `within: #main` is read as absent, and `text: Order # 12` as
 * "Order": either could make a false pass.
 */
export function findCutValues(document: Document, text: string): CutValue[] {
  const found: CutValue[] = [];
  visit(document, {
    Scalar(_, { type, range }, path) {
      if (type !== "PLAIN" || !range) return;
      const comment = /^[ \t]*#(.*)/.exec(text.slice(range[1]))?.[1];
      if (comment === undefined) return;
      const key = path.findLast(isPair)?.key;
      const isFreeText = isScalar(key) && FREE_TEXT.test(String(key.value));
      const likely = /^\S/.test(comment) || (isFreeText && /^\s*\S*\d/.test(comment));
      if (likely || isFreeText) found.push({ offset: range[0], likely });
    },
  });
  return found;
}
