import { execFile } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, test } from "vitest";
import { startService } from "../support/service.ts";

const service = await startService();
afterAll(service.stop);

function smoke(...words) {
  const { promise, resolve } = Promise.withResolvers();
  const child = execFile(process.execPath, ["scripts/smoke.ts", ...words, "--silent-sec", "1"], (error, stdout) =>
    resolve({ code: error?.code ?? 0, lines: stdout.trim().split("\n") }),
  );
  return Object.assign(promise, { child });
}
const times = (count, pattern) => Array(count).fill(expect.stringMatching(pattern));

test("a working service passes all eight checks", async () =>
  expect(await smoke(`${service.origin}/`, service.key)).toEqual({ code: 0, lines: times(8, /^ok/) }));

test("a wrong key fails each check that needs one, with the service's own words", async () => {
  const refused = /^FAIL.*401.*invalid_key/;
  const lines = [...times(6, refused), ...times(1, /^ok .*preflight/), ...times(1, refused)];
  expect(await smoke(service.origin, "wrong")).toEqual({ code: 1, lines });
});

test("--idle-sec leaves a page alone for longer and longer, and says when it was lost", async () => {
  const kept = await smoke(service.origin, service.key, "--idle-sec", "0.32");
  expect(kept).toEqual({ code: 0, lines: [...times(6, /is there after/), ...times(1, /^ok .* 0.32 s idle/)] });

  const account = await service.newAccount();
  const losing = smoke(service.origin, account.key, "--idle-sec", "32");
  await once(losing.child.stdout, "data");
  process.kill(service.server.chromiumPid(), "SIGKILL");
  const { code, lines } = await losing;
  expect([code, lines.at(-1)]).toEqual([1, expect.stringMatching(/^FAIL.* after \d+ s: 410 .*page_lost/)]);
  expect((await account.ok("/sessions")).sessions).toEqual([]);
});
