// A variable that has hosts is typed in their frames and nowhere else, and no variable's value is drawn.
import { variables as script } from "#injected";
import type { Variables } from "../../../injected/entries/variables.ts";
import { AGENT } from "../../../injected/names.ts";
import { SHORTEST_PASSWORD } from "../../../secrets/gather.ts";
import { isOnHost } from "../../../text/hosts.ts";
import { inBackground, unlessGone } from "../../cdp/commands.ts";
import type { Frame } from "../../page/frame.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call, Made } from "../call.ts";
import { unlessLeaving } from "../leaving.ts";

function boundIn({ task, options }: Call, index: number): { name: string; hosts: string[] }[] {
  const names = task.templates?.[index]?.names ?? [];
  return (options.variables ?? []).flatMap(({ name, hosts }) => (hosts && names.includes(name) ? { name, hosts } : []));
}

/** In every frame, however many there are, and in those to come. In this order, no document arrives between the two. */
async function everywhere<Name extends keyof Variables>(
  { page }: Call,
  name: Name,
  ...args: Parameters<Variables[Name]>
) {
  const source = `${script}; ${AGENT}Variables.${name}(...${JSON.stringify(args)})`;
  await page.runInNewDocuments(name, source);
  await Promise.all([...page.tab.frames.values()].map((frame) => unlessGone(frame.evaluate(source))));
}

/** Before a step types in a frame. Without a frame, nothing has the focus. */
export async function requireHost(call: Call, index: number, frame: Frame | undefined): Promise<void> {
  for (const { name, hosts } of boundIn(call, index)) {
    const origin = await frame?.evaluate<string>("origin");
    if (origin && isOnHost(origin, hosts)) continue;
    const where = origin
      ? `this field is on ${URL.parse(origin)?.host ?? "a page with no host"}`
      : "no field has the focus";
    throw new StepFailure("wrong_host", `\${${name}} may be typed only on ${hosts.join(" or ")}, and ${where}`);
  }
}

/** The focus may move on, or the page navigate, between one key and the next. */
export function keepingToHosts<Step>(run: (step: Step, call: Call, index: number) => Promise<Made>): typeof run {
  return async (step, call, index) => {
    const hostLists = boundIn(call, index).map(({ hosts }) => hosts);
    if (hostLists.length === 0) return run(step, call, index);
    try {
      await everywhere(call, "keepKeysTo", hostLists);
      return await run(step, call, index);
    } finally {
      const lifting = unlessGone(everywhere(call, "keepKeysTo", []));
      if (call.deadline.signal.aborted) inBackground(lifting);
      else await unlessLeaving(call, lifting);
    }
  };
}

export async function concealVariables(call: Call): Promise<void> {
  const concealed = (call.options.variables ?? [])
    .filter(({ value }) => value.trim().length >= SHORTEST_PASSWORD)
    .map(({ value, hosts }) => ({ value, hosts }));
  if (concealed.length > 0) await unlessLeaving(call, everywhere(call, "concealValues", concealed));
}
