import type { StepOf } from "../../contract/browsing/steps.ts";
import { runScript } from "../page/script.ts";
import type { Call, Made } from "./call.ts";
import { beforeInput } from "./input.ts";

export async function evaluate({ script, timeout }: StepOf<"evaluate">, call: Call, index: number): Promise<Made> {
  await beforeInput(call, { step: index, commits: true });
  return { result: await runScript(call, script, timeout) };
}
