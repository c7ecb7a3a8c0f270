import type { StepOf } from "../../../contract/browsing/steps.ts";
import { countdown } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { unlessLeaving } from "../leaving.ts";
import { chooseFromDrawnList, noSuchOption } from "./drawn-list.ts";
import { reachField, readBack } from "./reach-field.ts";

export async function select(step: StepOf<"select">, call: Call, index: number): Promise<undefined> {
  const { selector } = step;
  const values = [...new Set([step.value].flat())];
  // Options often arrive after the field.
  for (const left = countdown(step); ; await call.page.journal.news(50)) {
    const reached = await reachField(
      call,
      { ...step, timeout: left() },
      ({ kind, list }) => kind === "select" || !!list,
    );
    const { field, frame, target } = reached;
    const enhanced = field.kind === "select" ? undefined : await frame.call("enhancedSelectOf", field.id, values);
    if (field.kind !== "select" && !enhanced) return chooseFromDrawnList({ call, step, index, reached, left }, values);
    if (values.length !== 1 && !(enhanced?.multiple ?? field.type === "select-multiple"))
      throw new StepFailure("value_rejected", `${selector} takes exactly one option`);
    // Through the widget, since the page listens to that and not to the select behind it.
    if (enhanced) {
      const widget = { ...reached, field: await frame.call("fieldOf", enhanced.id) };
      return chooseFromDrawnList(
        { call, step, index, reached: widget, left, isMultiple: enhanced.multiple },
        enhanced.labels,
      );
    }
    await beforeInput(call, { step: index, commits: false, target });
    const outcome = await unlessLeaving(call, frame.call("choose", field.id, values));
    if (!outcome) return;
    if ("chosen" in outcome) {
      const after = await readBack(call, reached);
      if (!after?.connected || String(after.chosen) === String(outcome.chosen)) return;
      throw new StepFailure("value_rejected", `${selector} went back to ${JSON.stringify(after.chosen?.join(", "))}`);
    }
    if (left() === 0) throw noSuchOption(selector, outcome.missing, outcome.options);
  }
}
