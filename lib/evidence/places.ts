import type { Evidence } from "../contract/evidence.ts";
import type { Box } from "../contract/values.ts";

/** Where pixels change by themselves. On another document the old page's clock explains nothing. */
export const ambientBoxes = ({ before, after }: Evidence): Box[] =>
  before.document === after.document ? [...before.ambient, ...after.ambient] : [];
