import { reportSecrets } from "../dom/secret-fields.ts";
import { noteEarlierBusyness } from "./activity.ts";
import { beginChanges } from "./changes.ts";
import { noteEarlierMotion } from "./motion.ts";

/** From here on, whatever is already under way is the page's own doing. */
export function beginAction(): void {
  reportSecrets();
  noteEarlierBusyness();
  noteEarlierMotion();
  beginChanges();
}
