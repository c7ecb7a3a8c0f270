import { diagnosis } from "#injected";
import type { Diagnosis } from "../../injected/entries/diagnosis.ts";
import { DIAGNOSIS } from "../../injected/names.ts";
import type { Frame } from "../page/frame.ts";

const loaded = new WeakSet<Frame>();

/** Calls the layout checks in a document, which gets their script at the first call. */
export async function diagnose<Name extends keyof Diagnosis>(
  frame: Frame,
  name: Name,
  ...args: Parameters<Diagnosis[Name]>
): Promise<Awaited<ReturnType<Diagnosis[Name]>>> {
  const given = args.map((each: unknown) => JSON.stringify(each) ?? "undefined");
  const call = `(async () => JSON.stringify(await ${DIAGNOSIS}.${name}(${given})))()`;
  const json = await frame.evaluate<string | undefined>(loaded.has(frame) ? call : `${diagnosis}; ${call}`);
  loaded.add(frame);
  return json === undefined ? (undefined as never) : JSON.parse(json);
}
