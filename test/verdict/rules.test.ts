import { expect, test } from "vitest";
import { RULE_IDS } from "../../lib/contract/browsing/rule-ids.ts";
import { EXEMPTIONS } from "../../lib/verdict/rules/exemptions.ts";
import { RULES } from "../../lib/verdict/rules/index.ts";
import { assess } from "../../lib/verdict/waiting.ts";
import { BOX, evidenceOf, judged, look, PAGE, passage, sent } from "./evidence.ts";

const SAVED = [{ type: "text", text: "Saved" }];
const showing = (passages, more) =>
  evidenceOf({ after: look([passage("Account"), ...passages.map((each) => ({ ...each, written: true }))]), ...more });
const toast = passage("Saved", { role: "status", message: "toast" });
const alert = (text) => passage(text, { role: "alert", message: text, colour: "red" });
const saving = (more) => ({ requests: [sent("/api/save", more)] });

test("the contract lists every rule, and every exemption serves one", () => {
  expect(RULES.map(({ id }) => id)).toEqual(RULE_IDS);
  expect(new Set(RULES.flatMap(({ unless = [] }) => unless))).toEqual(new Set(Object.keys(EXEMPTIONS)));
});

test("nothing weak exempts something strong", () => {
  const rank = (strength) => ["hint", "declared", "fact"].indexOf(strength);
  for (const { id, strength, unless = [] } of RULES)
    expect(
      unless.filter((each) => rank(EXEMPTIONS[each].strength) < rank(strength)),
      id,
    ).toEqual([]);
});

test("a hint is a note beside an accepted write and a fresh expectation, and a doubt without the write", () => {
  const passages = [toast, passage("Sorry, your last payment failed.")];
  expect(judged(showing(passages, saving()))).toMatchObject({
    verdict: "pass",
    notes: [{ rule: "failure-words", strength: "hint", excuse: "save-confirmed" }],
  });
  expect(judged(showing(passages))).toMatchObject({ verdict: "uncertain", problems: [{ strength: "hint" }] });
});

test("an alert that its markup calls an error outranks an accepted write", () => {
  expect(judged(showing([toast, alert("The file was dropped")], saving()))).toMatchObject({
    verdict: "uncertain",
    problems: [{ rule: "error-message", strength: "declared" }],
  });
});

test.each([
  ["accepted", showing([toast], saving())],
  ["changed", showing([passage("Billing")])],
  ["refused", showing([alert("That name is taken")], saving({ status: 422 }))],
  ["refused", showing([alert("That name is taken")], saving({ ending: { state: "unreadable" } }))],
  ["unknown", showing([alert("That name is taken")], saving())],
  ["unknown", showing([], saving({ ending: { state: "unreadable" } }))],
  ["unknown", showing([alert("That did not work")], saving({ status: 502 }))],
  ["unknown", showing([], saving({ status: undefined, networkError: "net::ERR_EMPTY_RESPONSE" }))],
  ["asks", showing([], { dialogs: [{ step: 0, kind: "confirm", text: "Delete it?", accepted: false }] })],
])("the outcome is %s, case %#", (outcome, evidence) => {
  expect(judged(evidence, []).outcome).toBe(outcome);
});

test("the summary gives the deciding write, the whole message, and that the write may have been saved", () => {
  const words = `The deploy failed. ${"Try the other region. ".repeat(12).trim()}`;
  const { summary, requests } = judged(showing([alert(words)], saving({ status: 502 })));
  expect(summary).toMatch(/^POST \/api\/save answered 502\. .*may have been saved/);
  expect(summary).toContain(words);
  expect(requests).toMatchObject([
    { method: "POST", url: "https://shop.test/api/save", status: 502, state: "unknown", ms: 10 },
  ]);
});

test("a pass says so when nothing was sent or stored", () => {
  expect(judged(showing([toast])).summary).toContain("Nothing was sent or stored");
  expect(judged(showing([toast], saving())).summary).not.toContain("Nothing was sent");
});

test("of more than 20 requests, the failed one is listed", () => {
  const fine = Array.from({ length: 30 }, (_, index) => sent(`/api/rows/${index}`));
  const { requests } = judged(showing([toast], { requests: [...fine, sent("/api/rows/last", { status: 500 })] }));
  expect([requests.length, requests.at(-1).status]).toEqual([20, 500]);
});

test.each([
  [{ url: "/badge/*" }, "pass"],
  [{ rule: "failed-write" }, "pass"],
  [{ text: "answered 500" }, "pass"],
  [{ url: "/api/*" }, "uncertain"],
  [{ url: "/badge/*", rule: "failed-read" }, "uncertain"],
])("allow %j leads to %s", (allowance, verdict) => {
  const requests = [sent("/api/save"), sent("/badge/7", { status: 500 })];
  const answer = judged(showing([toast], { requests, allow: [allowance] }));
  expect([answer.verdict, answer.notes.length]).toEqual([verdict, verdict === "pass" ? 1 : 0]);
});

test.each([
  ["a list overflowed", { dropped: ["requests"] }],
  ["a write's answer was too long to read", saving({ answerUnread: true })],
])("nothing passes where %s", (_, more) => {
  expect(judged(showing([toast], more))).toMatchObject({ verdict: "uncertain", problems: [{ code: "evidence_cut" }] });
});

test.each([
  ["a write failed", showing([], saving({ status: 502 })), SAVED, true],
  ["an error is shown", showing([alert("That name is taken")], saving()), SAVED, true],
  ["the page is still busy", showing([], { ...saving({ status: 502 }), pending: ["a timer"] }), SAVED, false],
  ["the error is yet to be shown", showing([], saving({ status: 422 })), [{ type: "text", text: "is invalid" }], false],
  ["only words speak against it", showing([passage("Last build failed")], saving()), SAVED, false],
  ["the write was accepted", showing([], saving()), SAVED, false],
])("whether waiting is of no more use when %s", (_, evidence, expected, isDecided) => {
  expect(assess(evidence, expected).hasFailed).toBe(isDecided);
});

const read = (path, more) => sent(path, { method: "GET", ...more });
const thrown = (step, message) => ({ step, at: 1000, message });
const typedThenSaved = [
  { step: 0, action: "fill", typed: "Kim", commits: false, domChanged: true },
  { step: 1, action: "click", commits: true, domChanged: true },
];
const onNextPage = (request) => ({
  requests: [sent("/save", { type: "Document", topLevel: true, status: 302 }), { ...request, startedAt: 1100 }],
  navigations: [{ step: 0, at: 1050, url: "https://shop.test/account" }],
});

test.each([
  [
    "retried",
    (carries) => ({
      stepCount: 2,
      inputs: typedThenSaved,
      requests: [sent("/api/stash", { status: 500, carries: [0] }), sent("/api/save", { step: 1, carries })],
    }),
    [[0], undefined],
  ],
  [
    "background",
    (status) => ({
      requests: [read("/api/news", { step: -1, status }), sent("/api/save"), read("/api/news", { status: 503 })],
    }),
    [503, 200],
  ],
  [
    "background",
    (message) => ({ ...saving(), exceptions: [thrown(-1, message), thrown(0, "chart is not defined")] }),
    ["chart is not defined", "map is not defined"],
  ],
  ["probe", (status) => onNextPage(read("/api/news", { status })), [503, 401]],
  ["probe", (method) => onNextPage(sent("/api/finish", { method, status: 500 })), ["GET", "POST"]],
])("%s exempts its case, and not the nearest other, case %#", (excuse, happenings, [own, other]) => {
  expect(judged(showing([toast], happenings(own)))).toMatchObject({ verdict: "pass", notes: [{ excuse }] });
  expect(judged(showing([toast], happenings(other)))).toMatchObject({ verdict: "uncertain", notes: [] });
});

test("a 5xx passes only where its status is what was expected", () => {
  const evidence = showing([alert("Try again later")], saving({ status: 503 }));
  const [status, message] = [
    { type: "request", url: "/api/save", status: 503 },
    { type: "text", text: "Try again later" },
  ];
  expect([status, message].map((each) => judged(evidence, [each]).verdict)).toEqual(["pass", "uncertain"]);
});

test("a label that is marked with its field's error is no second problem", () => {
  const label = passage("Due date", { markedAs: "error", colour: "red" });
  const { problems } = judged(showing([alert("Due date must be after the start"), label], saving()));
  expect(problems.map(({ message }) => message)).toEqual([
    'The page shows an error: "Due date must be after the start"',
  ]);
});

test.each([
  ["/api/draft", [], "changed"],
  ["/api/draft", [toast], "accepted"],
  ["/api/save", [], "accepted"],
])("after typing was stashed, a click that writes to %s and shows %j is %s", (path, passages, outcome) => {
  const requests = [sent("/api/draft"), sent(path, { step: 1 })];
  const evidence = showing(passages, { firstStep: 1, stepCount: 2, inputs: typedThenSaved, requests });
  expect(judged(evidence, []).outcome).toBe(outcome);
});

test.each([
  ["Password", "pass"],
  ["Title", "uncertain"],
])("a sign-in form beside a confirmation, after typing a %s, gives %s", (label, verdict) => {
  const [typing, press] = typedThenSaved;
  const evidence = showing([toast], {
    stepCount: 2,
    inputs: [{ ...typing, target: { selector: "#field", label, box: toast.box } }, press],
    ...saving({ step: 1 }),
  });
  evidence.after.challenges = [{ kind: "login", key: "form", selector: "#password" }];
  expect(judged(evidence).verdict).toBe(verdict);
});

test("a confirmation that warns in red asks, and has refused nothing", () => {
  const dialog = { key: "d", selector: "#d", box: BOX, text: "This cannot be undone.", modal: true, buttons: 1 };
  const evidence = showing([passage("This cannot be undone.", { colour: "red", dialog: "d" })]);
  evidence.after.dialogs = [dialog];
  expect(judged(evidence, [])).toMatchObject({
    outcome: "asks",
    problems: [{ rule: "open-dialog" }, { rule: "red-text" }],
  });
});

test("a write on the way is not the action's acceptance, when a later step failed", () => {
  const failedStep = { step_index: 1, action: "click", status: "error", error: "Nothing matches #create" };
  expect(judged(showing([], saving()), [], failedStep).outcome).toBe("unknown");
});

test("an earlier error that shrinks away during a good save is no new error", () => {
  const old = { ...alert("Failed to create the queue"), message: "old toast" };
  const sightings = [{ ...old, text: "Failed to create", ambient: true, step: 0, at: 1005 }];
  const evidence = showing([toast], { ...saving(), before: look([passage("Account"), old]), sightings });
  expect(judged(evidence)).toMatchObject({ verdict: "pass", problems: [] });
});

test.each([
  ["a form that only leads on", [sent("/api/save"), sent("/go", { topLevel: true, startedAt: 1020, endedAt: 1030 })]],
  ["what the page also writes as it loads", [sent("/view", { step: -1 }), sent("/view"), sent("/api/save")]],
])("the summary names the save, and not %s", (_, requests) =>
  expect(judged(showing([toast], { requests })).summary).toMatch(/^POST \/api\/save answered 200/),
);

test("a HEAD that finds nothing has had its answer, and one that meets a 502 has not", () => {
  const asking = (status) => judged(showing([toast], { requests: [sent("/", { method: "HEAD", status })] }));
  expect(asking(404).problems).toEqual([]);
  expect(asking(502).problems).toMatchObject([{ rule: "failed-read" }]);
});

test("an error that comes out from behind anything but a dialog counts", () => {
  const text = "The card was declined.";
  const before = look([passage("Account")], { covered: [text] });
  const after = look([passage("Account"), { ...toast, written: true }, alert(text)]);
  expect(judged(evidenceOf({ before, after })).problems).toMatchObject([{ rule: "error-message" }]);
});

test.each([
  ["came and went", false, "accepted"],
  ["stays", true, "unknown"],
])("beside an answer that cannot be read, a message of no tone that %s gives %s", (_, stays, outcome) => {
  const message = passage("Just a moment", { message: "box" });
  const evidence = showing([passage("Watchers (1)"), ...(stays ? [message] : [])], {
    ...saving({ ending: { state: "unreadable" } }),
    sightings: [{ ...message, step: 0, at: 1005 }],
  });
  evidence.after.drew = ["in answer"];
  expect(judged(evidence, []).outcome).toBe(outcome);
});

test.each([
  ["shows the text", ["Saved"], "the busy indicator .chart", "lasted"],
  ["lacks the text", [], "the busy indicator .chart", "unknown"],
  ["was waiting for something else before", ["Saved"], "the busy indicator .list", "unknown"],
])("a fresh page with a panel that never loads, which %s", (_, texts, pendingBefore, result) => {
  const fresh = (shown, pending) =>
    evidenceOf({ stepCount: 0, inputs: [], before: look([]), after: look(shown.map(passage)), pending: [pending] });
  const recheck = {
    url: PAGE,
    expect: [{ type: "text", text: "Saved" }],
    before: fresh([], pendingBefore),
    after: fresh(texts, "the busy indicator .chart"),
  };
  expect(judged(evidenceOf({ recheck })).recheck.result).toBe(result);
});
