import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";

const service = await startService();
afterAll(service.stop);

const text = (words) => `{"type": "text", "text": "${words}"}`;

test.each([
  ["/verify", `"expect": [${text("Bye")}], "expect": [${text("Hi")}]`, "expect"],
  ["/verify", `"async": true, "expect": [{"type": "text", "text": "Bye", "text": "Hi"}]`, "expect[0].text"],
  [
    "/sequence",
    `"steps": [{"action": "expect", "expect": ${text("Bye")}, "expect": ${text("Hi")}}]`,
    "steps[0].expect",
  ],
])("%s refuses a key with two values, and neither queues nor charges (%#)", async (route, fields, path) => {
  const account = await service.newAccount();
  expect(await account.call(route, `{"html": "Hi", ${fields}}`)).toMatchObject({
    status: 400,
    json: { code: "invalid_request", issues: [{ path, message: "is given twice, with different values" }] },
  });
  expect([(await account.ok("/jobs")).jobs, (await account.ok("/usage")).usage.current]).toEqual([[], 0]);
});
