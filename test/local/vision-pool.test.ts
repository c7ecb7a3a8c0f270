import { expect, onTestFinished, test } from "vitest";
import { deadlineAt } from "../../lib/contract/deadline.ts";
import { VISION_RESULTS } from "../../lib/contract/workers/vision-task.ts";
import { createInvoker } from "../../lib/invocation/invoker.ts";
import { createVisionPool } from "../../lib/local/vision-pool.ts";
import { solidPng } from "../support/solid-png.ts";
import { startStores } from "../support/stores.ts";

test("a deadline ends a vision process in the middle of its work, and the next task gets a new one", async () => {
  const stores = await startStores();
  onTestFinished(stores.stop);
  await using pool = createVisionPool(stores.endpoints);
  await pool.warm();
  const invoke = (task, ms) => {
    const invoker = createInvoker({
      bucket: stores.bucket,
      accountId: "a",
      requestId: "r",
      deadline: deadlineAt(Date.now() + ms),
    });
    return invoker.invoke(pool.transport, task, VISION_RESULTS[task.task]);
  };
  const [a, b] = await Promise.all(
    ["white", "black"].map(async (colour) => ({ data: (await solidPng(colour, 6000, 6000)).toString("base64") })),
  );
  await expect(invoke({ task: "diff", a, b, threshold: 0.1 }, 300)).rejects.toThrow(/SIGKILL|ran out of time/);
  const small = { data: (await solidPng("red")).toString("base64") };
  expect((await invoke({ task: "store", image: small }, 50_000)).image).toMatchObject({ width: 40, height: 30 });
  expect(await stores.bucket.list("images/")).toHaveLength(1);
});
