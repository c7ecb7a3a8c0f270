import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { expect, test } from "vitest";
import { sweep } from "../../lib/local/upkeep.ts";
import { skipAhead } from "../support/clock.ts";
import { startService } from "../support/service.ts";
import { endedJob } from "../support/until.ts";

test("a sweep removes all that has expired, and nothing before its time", async () => {
  await using service = await startService();
  const { clients, runtime, queues } = service.server;
  const { job_id } = await service.ok("/verify", { html: "x", async: true }, { headers: { "idempotency-key": "k" } });
  const { output } = await endedJob(service, job_id);
  await service.ok(`/images/${output.images.after.id}/pin`, {});
  await service.ok("/sessions", {});

  async function leftAfter(days) {
    skipAhead(days * 24 * 3600);
    await sweep(clients, runtime, queues, new AbortController().signal);
    const { Items } = await clients.dynamodb.send(new ScanCommand({ TableName: "afterimage" }));
    const names = [...Items.map(({ sk }) => `item ${sk.S}`), ...(await runtime.bucket.list(""))];
    return [...new Set(names.map((name) => name.split(/[/#_]/)[0]))].sort();
  }
  const lasting = ["item operator", "item pins", "item usage", "pinned"];
  expect(await leftAfter(0)).toEqual(expect.arrayContaining(["item replay", "item session", "replays", "sessions"]));
  expect(await leftAfter(3)).toEqual([...lasting, "images", "item job", "item report", "outputs", "reports"].sort());
  expect(await leftAfter(5)).toEqual(lasting);
});

test("the stand-ins' ports stay closed to pages though loopback is allowed", async () => {
  await using service = await startService();
  for (const url of [service.server.standIns.dynamodb, service.server.standIns.s3AndSqs])
    expect((await service.call("/screenshot", { url })).json.code).toBe("blocked_address");
});
