import { markElements } from "../dom/handles.ts";
import { changes, observeAll, takeDomChanged } from "./changes.ts";

/** Ends a call's account of a page that lives on. What the call set off is still its doing, and is news when it comes. */
export function mark(): void {
  takeDomChanged();
  observeAll();
  Object.assign(changes, { acting: true, written: new WeakSet() });
  changes.touched.clear();
  changes.drew.clear();
  changes.refused.clear();
  markElements();
}
