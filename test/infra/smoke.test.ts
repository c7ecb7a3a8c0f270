import { execFile } from "node:child_process";
import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";

const service = await startService();
afterAll(service.stop);

const smoke = (...words) =>
  new Promise((resolve) => {
    execFile(process.execPath, ["scripts/smoke.ts", ...words, "--silent-sec", "1"], (error, stdout) =>
      resolve({ code: error?.code ?? 0, lines: stdout.trim().split("\n") }),
    );
  });
const times = (count, pattern) => Array(count).fill(expect.stringMatching(pattern));

test("a working service passes all eight checks", async () =>
  expect(await smoke(`${service.origin}/`, service.key)).toEqual({ code: 0, lines: times(8, /^ok/) }));

test("a wrong key fails each check that needs one, with the service's own words", async () => {
  const refused = /^FAIL.*401.*invalid_key/;
  const lines = [...times(6, refused), ...times(1, /^ok .*preflight/), ...times(1, refused)];
  expect(await smoke(service.origin, "wrong")).toEqual({ code: 1, lines });
});
