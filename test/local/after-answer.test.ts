import { expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";

const { api, site } = await serviceAndSite(() => ({ isTemporary: true }));

test("a temporary service answers before its records are written, and no later request can tell", async () => {
  const { table } = api.server.runtime;
  const { update } = table;
  const url = site.page(`<button onclick="document.cookie = 'clicks=1'; this.after(' Done')">Go</button>`);
  const { session_id } = await api.ok("/open", { url });
  const { current } = (await api.ok("/usage")).usage;
  let waiting = 0;
  const slow = Promise.withResolvers();
  table.update = async (key, change) => {
    if (change.values?.leaseUntil === 0) {
      waiting++;
      await slow.promise;
    }
    return update(key, change);
  };
  const { reportUrl } = await api.ok("/act", { session_id, steps: [{ action: "click", selector: "button" }] });
  const later = Promise.all([
    fetch(reportUrl),
    api.ok("/usage"),
    api.ok(`/sessions/${session_id}/state`),
    api.call(`/sessions/${session_id}/check`),
  ]);
  await expect.poll(() => waiting).toBe(1);
  slow.resolve(undefined);
  const [report, { usage }, state, check] = await later;
  expect([report.status, usage.current, state.cookies[0].name]).toEqual([200, current + 1, "clicks"]);
  expect(JSON.stringify(check.json)).toContain("click");
  expect((await api.call("/observe", { session_id })).status).toBe(200);
});
