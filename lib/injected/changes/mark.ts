import { markElements } from "../dom/handles.ts";
import { noteEarlierBusyness } from "./activity.ts";
import { changes, observeAll, takeDomChanged } from "./changes.ts";

/** Ends a call's account of a page that lives on. What the call set off is still its doing, and is news when it comes. */
export function mark(): void {
  // What still spins once the load has been waited for is decoration, and must not hold up every later look.
  if (!changes.acting) noteEarlierBusyness();
  takeDomChanged();
  observeAll();
  Object.assign(changes, { acting: true, written: new WeakSet() });
  changes.touched.clear();
  changes.drew.clear();
  changes.refused.clear();
  markElements();
}
