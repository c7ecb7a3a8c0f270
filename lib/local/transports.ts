import { before, remainingMs } from "../contract/deadline.ts";
import { REPLY_GRACE_MS, type Transport } from "../invocation/envelope.ts";
import type { WorkerHandler } from "../invocation/worker.ts";
import type { DiskSpace } from "./disk-space.ts";
import type { Gate } from "./gate.ts";

/** Calls a handler of this process as Lambda would: through JSON. */
export function inProcess<Task>(handler: WorkerHandler<Task>): Transport {
  return async (payload, { deadline, cancelled }) =>
    JSON.stringify(await before(deadline, handler(JSON.parse(payload), { cancelled })));
}

/** The disk may have filled up while the call waited for its slot. */
export function onlyWithRoom(disk: DiskSpace, transport: Transport): Transport {
  return async (payload, call) => {
    disk.requireRoom();
    return transport(payload, call);
  };
}

/** A call waits for three quarters of its time at most: begun any later, it would run some steps and time out. */
export function gated(gate: Gate, transport: Transport): Transport {
  return (payload, call) => {
    const waitMs = Math.min(45_000, Math.max(1, Math.round((remainingMs(call.deadline) - REPLY_GRACE_MS) * 0.75)));
    const reasons = [call.deadline.signal, call.unwanted, AbortSignal.timeout(waitMs)];
    const giveUp = AbortSignal.any(reasons.filter((signal) => signal !== undefined));
    return gate(call.accountId, giveUp, () => transport(payload, call));
  };
}
