import type { Action, StepOf } from "../../contract/browsing/steps.ts";
import { pause } from "../../contract/deadline.ts";
import { observe } from "../outline/observe.ts";
import { waitForVisible } from "../page/locate.ts";
import { findText } from "../read/find-text.ts";
import { inspect } from "../read/inspect.ts";
import type { Call, Made } from "./call.ts";
import { evaluate } from "./evaluate.ts";
import { expectStep } from "./expect.ts";
import { select } from "./fields/select.ts";
import { tick } from "./fields/tick.ts";
import { upload } from "./fields/upload.ts";
import { fill, typeInto } from "./fields/write.ts";
import { pressKey } from "./keys.ts";
import { back, goTo, reload, scroll } from "./moving.ts";
import { pdf } from "./pdf.ts";
import { click, hover } from "./pointer/click.ts";
import { drag } from "./pointer/drag.ts";
import { selectText } from "./pointer/select-text.ts";
import type { Waits } from "./rest.ts";
import { diffWithPage, screenshot } from "./screenshots.ts";
import { closeTab, turnToTab } from "./tabs.ts";
import { waitForChange } from "./wait-for-change.ts";

export type StepRun<Step> = (step: Step, call: Call, index: number) => Promise<Made | undefined>;

const nothing = (): undefined => undefined;

export const STEPS: { [Name in Action]: { waits: Waits; run: StepRun<StepOf<Name>> } } = {
  navigate: { waits: "until saved", run: goTo },
  reload: { waits: "until saved", run: reload },
  back: { waits: "until saved", run: back },
  tab: { waits: "until done", run: turnToTab },
  close_tab: { waits: "until done", run: closeTab },
  click: { waits: "briefly", run: click },
  dblclick: { waits: "briefly", run: click },
  hover: { waits: "briefly", run: hover },
  drag: { waits: "briefly", run: drag },
  check: { waits: "briefly", run: tick },
  uncheck: { waits: "briefly", run: tick },
  fill: { waits: "briefly", run: fill },
  type: { waits: "briefly", run: typeInto },
  select: { waits: "briefly", run: select },
  select_text: { waits: "briefly", run: selectText },
  upload: { waits: "briefly", run: upload },
  press_key: { waits: "briefly", run: pressKey },
  scroll: { waits: "briefly", run: scroll },
  evaluate: { waits: "until done", run: evaluate },
  wait: { waits: "for itself", run: ({ ms }, { deadline }) => pause(deadline, ms).then(nothing) },
  wait_for: { waits: "for itself", run: (step, call) => waitForVisible(call, step).then(nothing) },
  wait_for_change: { waits: "for itself", run: waitForChange },
  expect: { waits: "for itself", run: expectStep },
  screenshot: { waits: "until done", run: screenshot },
  pdf: { waits: "until done", run: pdf },
  diff: { waits: "until done", run: diffWithPage },
  observe: {
    waits: "until done",
    run: async (step, call) => ({ product: { kind: "observation", observation: await observe(call, step) } }),
  },
  inspect: {
    waits: "until done",
    run: async (step, call) => ({ product: { kind: "inspection", inspection: await inspect(call, step) } }),
  },
  find_text: {
    waits: "until done",
    run: async (step, call) => ({ product: step.input ? undefined : await findText(call, call.workspace, step) }),
  },
  // Its images are compared by `vision`, once the browser has answered.
  screen_diff: { waits: "briefly", run: async () => undefined },
};
