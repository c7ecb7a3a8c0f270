import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATIONS } from "../../lib/contract/operations.ts";
import { ROUTES } from "../../lib/contract/routes.ts";
import { clientFor } from "../support/client.ts";
import { startService } from "../support/service.ts";
import { solidPng } from "../support/solid-png.ts";
import { endedJob } from "../support/until.ts";

const REPLAY = { headers: { "idempotency-key": "shared" } };
const WAIT = { action: "wait", ms: 1 };
const INVENTED = {
  image: `img_${"0".repeat(16)}0x0`,
  job: `job_${"0".repeat(25)}`,
  report: `rep_${"0".repeat(25)}`,
  session: `ses_0_${"0".repeat(24)}`,
  account: `acct_${"0".repeat(16)}`,
};

const byId = (kind) => [(ids) => ({ id: ids[kind] })];
const withSession = (body) => (ids) => ({ body: { session_id: ids.session, ...body } });
const withImage = (bodyOf) => (ids) => ({ body: bodyOf(ids.image) });

/** For each route, every place where a request can name something stored. An empty list says that it has none. */
const PROBES = {
  verify: [
    withSession(),
    withImage((image) => ({ before: image, after: image })),
    withImage((baseline) => ({ html: "x", expect: [{ type: "looksLike", baseline }] })),
  ],
  act: [withSession()],
  observe: [withSession()],
  open: [withSession()],
  screenshot: [withSession()],
  pdf: [withSession()],
  inspect: [withSession()],
  sequence: [
    withSession({ steps: [WAIT] }),
    withImage((image) => ({ html: "x", steps: [{ action: "screen_diff", a: image, b: image }] })),
    withImage((input) => ({ html: "x", steps: [{ action: "find_text", input }] })),
  ],
  diff: [withImage((image) => ({ a: image, b: image }))],
  "wait-for-change": [withSession(), withImage((since) => ({ html: "x", since }))],
  "find-text": [withSession(), withImage((input) => ({ input }))],
  log: [withSession()],
  sweep: [withSession({ urls: ["http://127.0.0.1/"] })],
  audit: [withSession({ steps: [WAIT] })],
  getImage: byId("image"),
  deleteImage: byId("image"),
  pinImage: byId("image"),
  unpinImage: byId("image"),
  getReport: byId("report"),
  deleteReport: byId("report"),
  getJob: byId("job"),
  cancelJob: byId("job"),
  getSessionState: byId("session"),
  getCheck: byId("session"),
  deleteSession: byId("session"),
  changeKey: [(ids) => ({ id: ids.account, body: { limit: 0 } })],
  revokeKey: byId("account"),
  listKeys: [(ids) => ({ query: `?cursor=${ids.account}` })],
  listReports: [],
  listJobs: [],
  listSessions: [],
  listPins: [],
  getUsage: [],
  listDevices: [],
  createKey: [],
  getCurrentKey: [],
  changeOwnKey: [],
  rotateKey: [],
  revokeOwnKey: [],
  uploadImage: [],
  createSession: [],
};

const routeOf = (name) => ROUTES[name] ?? { method: "POST", path: `/${name}`, access: "key" };

let service: Awaited<ReturnType<typeof startService>>;
let world: Awaited<ReturnType<typeof populate>>;
beforeAll(async () => {
  service = await startService();
  world = await populate();
});
afterAll(() => service.stop());

async function populate() {
  const [owner, stranger] = [await service.newAccount(), await service.newAccount()];
  const image = (await owner.ok("/images", await solidPng("red"), REPLAY)).id;
  await owner.ok(`/images/${image}/pin`, {});
  const job = (await owner.ok("/verify", { html: "private", async: true })).job_id;
  const { reportId: report, reportUrl } = (await endedJob(owner, job)).output;
  const session = (await owner.ok("/sessions", {})).session_id;
  await stranger.ok("/sessions", {});
  const ids = { image, job, report, session, account: owner.id };
  return { owner, stranger, ids, reportUrl, before: await everythingOf(owner) };
}

const everythingOf = (account) =>
  Promise.all([
    ...["/usage", "/jobs", "/sessions", "/images", "/keys/current"].map((path) => account.ok(path)),
    account.ok("/reports").then(({ reports }) => reports.map(({ id }) => id)),
  ]);

async function answerTo(name, probe, ids) {
  const { method, path } = routeOf(name);
  const { id, body, query = "" } = probe(ids);
  const { status, json } = await world.stranger.call(path.replace(":id", id) + query, body, { method });
  const failed = json.step_results?.find((step) => step.status === "error");
  const { code, error, hint } = status === 200 ? (failed ?? {}) : json;
  const words = Object.values(ids).reduce((text, each) => text.replaceAll(each, "ID"), `${error} ${hint}`);
  return { status, code, words };
}

test("every route is in the table", () => {
  expect(Object.keys(PROBES).sort()).toEqual([...Object.keys(OPERATIONS), ...Object.keys(ROUTES)].sort());
  for (const [name, { path }] of Object.entries(ROUTES)) if (path.includes(":id")) expect(PROBES[name]).not.toEqual([]);
});

test.each(Object.keys(PROBES).filter((name) => routeOf(name).access !== "anyone"))("%s needs a key", async (name) => {
  const { method, path } = routeOf(name);
  expect((await clientFor(service.origin).call(path, undefined, { method })).status).toBe(401);
});

const cases = Object.entries(PROBES).flatMap(([name, probes]) => probes.map((probe, index) => [name, index, probe]));
test.each(cases)(
  "%s (%i) answers of another account's things as of things that do not exist",
  async (name, _, probe) => {
    const real = await answerTo(name, probe, world.ids);
    expect(real.code).toBe(routeOf(name).access === "operator" ? "forbidden" : "not_found");
    expect(real).toEqual(await answerTo(name, probe, INVENTED));
    expect(await everythingOf(world.owner)).toEqual(world.before);
  },
);

test("lists show nothing of another account", async () => {
  const seen = JSON.stringify(await everythingOf(world.stranger));
  for (const id of Object.values(world.ids)) expect(seen).not.toContain(id);
});

test("another account's Idempotency-Key is neither replayed nor a mismatch", async () => {
  const { status, json } = await world.stranger.call("/images", await solidPng("blue"), REPLAY);
  expect([status, json.id === world.ids.image]).toEqual([200, false]);
});

test("a link of one's own cannot be turned toward another account's image or report", async () => {
  const { owner, stranger, ids, reportUrl } = world;
  const own = await stranger.ok("/verify", { html: "x" });
  const reportId = (url) => /rep_\w+/.exec(url)[0];
  const turned = [
    own.images.after.url.replace(stranger.id, owner.id).replace(own.images.after.id, ids.image),
    own.reportUrl.replace(stranger.id, owner.id).replace(reportId(own.reportUrl), reportId(reportUrl)),
  ];
  for (const url of turned) expect((await fetch(url)).status).toBe(404);
  expect((await stranger.call(`/images/..%2F${owner.id}%2F${ids.image}`)).status).toBe(404);
});
