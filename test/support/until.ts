import { setTimeout as sleep } from "node:timers/promises";

/** The first value of `read` that is truthy. */
export async function until(read, seconds = 50) {
  const start = performance.now();
  const waited = () => performance.now() - start;
  // The longer it takes, the less of the machine goes into asking.
  for (; waited() < seconds * 1000; await sleep(Math.max(50, waited() / 20))) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Still waiting after ${seconds} s for ${read}`);
}

export const jobWhen = (client, id, holds, seconds = undefined) =>
  until(() => client.ok(`/jobs/${id}`).then((job) => holds(job) && job), seconds);

export const endedJob = (client, id, seconds = undefined) => jobWhen(client, id, (job) => job.completed_at, seconds);
