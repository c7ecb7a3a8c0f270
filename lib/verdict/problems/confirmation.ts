// "Are you sure?" on a page of its own, in a row or in a bubble, where no dialog gives it away.
import type { Passage } from "../../contract/evidence.ts";
import { fold } from "../../text/fold.ts";
import { textChanges } from "../effects.ts";
import { asksSomething, wordsOf } from "../meaning.ts";
import { hasWritten } from "../requests.ts";
import { decisiveInput, type Scene } from "../scene.ts";
import { withoutTyping } from "../typing.ts";
import { quoted } from "../wording.ts";
import { ARE_YOU_SURE } from "../words.ts";
import type { Asked, Found } from "./asked.ts";

const LONGEST_QUESTION = 300;
/** The buttons that answer a question stand this close below it. */
const ANSWERS_WITHIN_PX = 300;

export function openQuestions(scene: Scene, { novelty }: Asked): Found[] {
  const pressed = decisiveInput(scene);
  if (!pressed || novelty) return [];
  const { appeared } = textChanges(scene);
  const [verb] = hasWritten(scene, pressed.step) ? [] : wordsOf(pressed.target?.label ?? "");
  const asksAgain = ({ text, role, dialog }: Passage) =>
    !dialog &&
    role !== "control" &&
    text.length <= LONGEST_QUESTION &&
    asksSomething(text) &&
    (ARE_YOU_SURE.test(withoutTyping(scene, text)) || (verb !== undefined && fold(text).startsWith(`${verb} `)));
  const hasAnswer = ({ box }: Passage) =>
    appeared.some(
      (each) =>
        each.role === "control" && each.box.y + each.box.height > box.y && each.box.y < box.y + ANSWERS_WITHIN_PX,
    );
  return appeared
    .filter((passage) => asksAgain(passage) && hasAnswer(passage))
    .map(({ text, selector }) => ({ message: `The page asks for confirmation: ${quoted(text)}`, selector }));
}
