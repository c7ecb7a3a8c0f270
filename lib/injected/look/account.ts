import { changes, takeDomChanged } from "../changes/changes.ts";
import { readAppearances } from "../dom/appearance.ts";
import { keyOf } from "../dom/handles.ts";
import { reportSecrets } from "../dom/secret-fields.ts";
import { allRoots } from "../dom/tree.ts";
import { openDialogs, seenText } from "./landmarks.ts";
import { sample } from "./sightings.ts";

/** What came of one input: whether the DOM changed, and which dialogs it has open. */
export interface Account {
  domChanged: boolean;
  dialogs: { key: string; text: string }[];
}

/** Closes the account of the last input. */
export function closeAccount(): Account {
  sample();
  reportSecrets();
  changes.refused.clear();
  const appearanceOf = readAppearances();
  const dialogs = openDialogs(allRoots(), appearanceOf).map((dialog) => ({
    key: keyOf(dialog),
    text: seenText(dialog, appearanceOf).slice(0, 2000),
  }));
  return { domChanged: takeDomChanged(), dialogs };
}
