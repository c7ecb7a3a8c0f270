// Failures that resemble what a verdict excuses, each kind beside the successes that must stay excused.
import {
  CONTENT,
  click,
  element,
  fill,
  isWronglyDoubted,
  neverPasses,
  onClick,
  passes,
  type Scenario,
  type Setting,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const markedError = (words: string) => `add("<p class=error style=color:#c00>${words}</p>")`;
const inRed = (words: string) => `add("<p style=color:#c00>${words}</p>")`;
const modal = (html: string) =>
  `add("<div role=dialog aria-modal=true style='position:fixed;inset:60% 0 0;background:#fff'>${html}</div>")`;

/** The expected row appears, and then `script` runs. */
const addsRow = (label: typeof passes, name: string, script: string, more = "") =>
  label(name, onClick(`await post(); add("<p id=row>Night shift</p>"); ${script}`, more), {
    expect: [element("#row")],
  });

/** A form leads to the expected address, where `html` follows ordinary content. */
const landsOn = (label: typeof passes, name: string, html: string, more: Setting = {}) =>
  label(name, `<h1>Edit</h1>${CONTENT}<form method=post action=/next><button id=go>Save</button></form>`, {
    server: { "/next": { html: `<h1>Rota</h1>${CONTENT}<p>Early</p><p>Late</p><p>Weekend</p>${html}` } },
    expect: [url("/next")],
    ...more,
  });

const saysSaved = (path = "/api/save") => onClick(`await post("${path}"); say("Saved")`);

const wordsOfSuccess = [
  ...[
    "Your card was charged twice. Contact your bank.",
    "This coupon has been applied to an earlier order.",
    "Der Datensatz wurde von einem anderen Benutzer gespeichert.",
    "Complete your profile first.",
    "This rota has been deleted by its owner.",
  ].map((words) => addsRow(neverPasses, `an error says: ${words}`, markedError(words))),
  ...[
    "The rota was changed in the meantime. Reload the page.",
    "Shifts can be added once the rota is approved.",
    "Please complete all the fields.",
    "This email is registered with a different account.",
  ].map((words) => addsRow(neverPasses, `red text says: ${words}`, inRed(words))),
  addsRow(neverPasses, "a native alert gives an order with a word of success", `alert("Complete your profile first")`),
  addsRow(
    neverPasses,
    "a warning holds a word of success",
    `add("<p class=alert-warning role=alert>Your plan was changed, so shifts stay on this device.</p>")`,
  ),
  neverPasses(
    "the expected word is part of a rule in an error",
    onClick(markedError("Only saved cards can be used here.")),
  ),
  ...[
    "This record was saved by another user.",
    "Unsuccessfully saved",
    "Only 2 of 5 files saved",
    "Saved to the outbox, waiting for a connection",
  ].map((words) => neverPasses(`plain text says: ${words}`, onClick(`await post(); say("${words}")`))),
  ...["Shift deleted.", "The shift was added successfully.", "Your changes have been saved."].map((words) =>
    addsRow(passes, `the markup of an error confirms: ${words}`, markedError(words)),
  ),
  addsRow(passes, "a brand confirms in red", inRed("Shift added to the rota.")),
  addsRow(passes, "a native alert confirms", `alert("Shift added")`),
  isWronglyDoubted(
    "a payment is cancelled on request, in red",
    onClick(`await post(); ${inRed("Payment cancelled")}`, "", "Cancel payment"),
    {
      expect: [{ type: "changed" }],
    },
  ),
];

const refusedWith = (status: number, expected: string): Setting => ({
  ...saveAnswers({ status }),
  expect: [text(expected)],
});

const expectedErrors = [
  neverPasses(
    "the expected file is what is too large",
    onClick(`await post(); ${markedError("report.pdf is too large")}`),
    refusedWith(413, "report.pdf"),
  ),
  neverPasses(
    "the expected plan is what is unavailable",
    onClick(`await post(); ${markedError("Premium plan is unavailable")}`),
    refusedWith(409, "Premium plan"),
  ),
  neverPasses(
    "a block is shown and refused",
    onClick(`say("User has been blocked"); await post()`, "", "Block user"),
    refusedWith(403, "has been blocked"),
  ),
  neverPasses(
    "a red badge is shown and refused",
    onClick(`add("<span class=badge-danger>Overdue</span>"); await post()`),
    {
      ...saveAnswers({ status: 401 }),
      expect: [element(".badge-danger")],
    },
  ),
  ...["Night shift is already in the list", "Upgrade your plan to add Night shift"].map((words) =>
    neverPasses(`the typing is quoted in: ${words}`, onClick(`await post(); say("${words}")`, "<input id=shift>"), {
      steps: [fill("#shift", "Night shift"), click("#go")],
      expect: [text("Night shift")],
    }),
  ),
  neverPasses(
    "a brand's red news is shown and refused",
    onClick(`${inRed("Your table is waiting")}; await post()`, "<p style=color:#c00>Book a table</p>"),
    refusedWith(403, "Your table is waiting"),
  ),
  ...[element(".field-error", { count: 0 }), element("#shift[aria-invalid=false]")].map((expectation) =>
    neverPasses(
      `no error is expected by ${JSON.stringify(expectation)}`,
      onClick(`await post(); say("Stored")`, "<input id=shift aria-invalid=false>"),
      {
        ...saveAnswers({ status: 403 }),
        expect: [expectation, text("Night shift", { not: true })],
      },
    ),
  ),
  neverPasses(
    "a list of failures is expected, and is forbidden",
    onClick(`say("Failed payments"); await fetch("/api/save")`),
    refusedWith(403, "Failed payments"),
  ),
  neverPasses("a task is in progress, and its save hangs", onClick(`say("In progress"); post()`), {
    ...saveAnswers({ ms: 60_000 }),
    expect: [text("In progress")],
  }),
  neverPasses(
    "a promo code is expected, and a one-time code is asked for",
    onClick(`await post(); say("Promo code SPRING"); add("<input aria-label=Code autocomplete=one-time-code>")`),
    { expect: [text("Promo code")] },
  ),
  passes(
    "an error is expected without its prefix",
    onClick(`await post(); ${markedError("Error: Enter your name")}`),
    refusedWith(422, "Enter your name"),
  ),
  passes(
    "an error is expected by its end",
    onClick(`await post(); ${markedError("Password must be at least 8 characters")}`),
    refusedWith(422, "at least 8 characters"),
  ),
];

const errorsAmongData = [
  addsRow(
    neverPasses,
    "an error runs to a paragraph",
    markedError(`Error: ${"The rota service gave an answer of a new kind. ".repeat(10)}`),
  ),
  landsOn(
    neverPasses,
    "the next page ends in a stack trace",
    "<pre>app.RotaException: no rota\n  at app.Rota.save(Rota.java:12)</pre>",
  ),
  landsOn(
    neverPasses,
    "the next page ends in a PHP warning",
    "<b>Warning</b>: no table rota in <b>save.php</b> on line <b>12</b>",
  ),
  landsOn(
    neverPasses,
    "an article is the error message",
    `<article class="message is-danger" style=color:#cc0f35><div>The shift overlaps with a holiday.</div></article>`,
  ),
  landsOn(
    neverPasses,
    "an article holds the refused form",
    "<article><ul class=errorlist style=color:#ba2121><li>Enter a valid date.</ul><input></article>",
  ),
  landsOn(
    neverPasses,
    "a table lays out the refused form",
    "<table><tr><td>Name<td><input><td><span class=error style=color:red>Name is required</span></table>",
  ),
  landsOn(
    neverPasses,
    "a table lays out a red notice",
    "<table><tr><td><font color=red>Your changes could not be saved.</font></table>",
  ),
  neverPasses(
    "a query's result is an error, as plain code",
    onClick(`await fetch("/api/query"); say("Result"); add("<pre>Error: no table rota</pre>")`),
    { expect: [text("Result")] },
  ),
  addsRow(
    neverPasses,
    "an error appears in a cell",
    `cell.innerHTML = "<small class=error style=color:#c00>Pick a day in the future</small>"`,
    "<table><tr><td id=cell></table>",
  ),
  landsOn(
    isWronglyDoubted,
    "the next page lists failures, with a field in each row",
    `<table><tr><th>Job<th>Tries<th>State<tr><td>Export<td><input><td class=text-danger style=color:#c00>Failed last week
     <tr><td>Invoice<td><input><td class=text-danger style=color:#c00>Payment overdue</table>`,
  ),
];

const restyled = [
  addsRow(
    neverPasses,
    "a field only gains a red border",
    `day.className = "border-red"`,
    "<style>.border-red { border: 1px solid #ef4444 }</style><input id=day>",
  ),
  landsOn(
    neverPasses,
    "a field comes back outlined in red",
    `<div class=field_with_errors><input style="border:2px solid red"></div>`,
  ),
  addsRow(
    neverPasses,
    "a hint turns into an error",
    `hint.className = "error"`,
    "<style>.error { color: #c00 }</style><p id=hint>Use at least 12 characters</p>",
  ),
  addsRow(
    neverPasses,
    "a transparent error gains its colour",
    `hint.style.color = "#c00"`,
    "<p id=hint style=color:transparent>Could not save the shift</p>",
  ),
  addsRow(neverPasses, "the button turns into Retry", `go.textContent = "Retry"`),
  addsRow(passes, "a label turns red", `hint.style.color = "#c00"`, "<p id=hint>Add to favourites</p>"),
  landsOn(passes, "the next page's fields are red by design", `<input style="border:2px solid #d00">`),
];

const bodies = [
  ...[
    { code: "QUOTA_EXCEEDED", message: "Quota exceeded" },
    { code: 1001, msg: "保存失败", data: null },
    { status: false, message: "Pick a shorter name" },
    { result: false },
    { status: 0, message: "Could not save" },
    { status: "500", message: "db" },
  ].map((json) => neverPasses(`a 200 says ${JSON.stringify(json)}`, saysSaved(), saveAnswers({ json }))),
  ...[
    { id: 4, name: "Night shift", status: false },
    { code: 0, msg: "Error rule added", data: null },
    { id: 9, status: 1, message: "the build failed again" },
    { status: false, message: "Setting updated" },
  ].map((json) => passes(`a 200 says ${JSON.stringify(json)}`, saysSaved(), saveAnswers({ json }))),
  neverPasses(
    "gRPC refuses in its trailer",
    saysSaved(),
    saveAnswers({ type: "application/grpc-web-text", html: btoa("\x80\0\0\0\x0fgrpc-status:7\r\n") }),
  ),
  neverPasses("gRPC refuses in a header", saysSaved(), saveAnswers({ headers: { "Grpc-Status": "7" } })),
  passes("gRPC agrees", saysSaved(), saveAnswers({ headers: { "Grpc-Status": "0" } })),
  landsOn(neverPasses, "a form lands on JSON that says no", "", { server: { "/next": { json: { success: false } } } }),
  ...["/Account/AccessDenied", "/form?error=quota"].map((redirect) =>
    neverPasses(`a script's save is sent on to ${redirect}`, saysSaved(), {
      server: { "/api/save": { redirect }, "/Account/AccessDenied": { html: "No" }, "/form": { html: "Form" } },
    }),
  ),
  neverPasses("collecting an invoice is no analytics", saysSaved("/api/invoices/7/collect"), {
    server: { "/api/invoices/7/collect": { status: 402 } },
  }),
  neverPasses(
    "saving a second row does not correct the first",
    onClick(
      `await post("/api/save", { row: 2 }); say("Saved")`,
      `<button id=first onclick="post()">Save the first</button>`,
    ),
    { steps: [click("#first"), click("#go")], ...saveAnswers({ status: 422 }, {}) },
  ),
  neverPasses(
    "a read fails in another way than it did at load",
    onClick(`say("Saved"); await fetch("/api/save?do=delete")`, `<script>fetch("/api/save?do=banner")</script>`),
    saveAnswers({ status: 404 }, { status: 500 }),
  ),
  neverPasses(
    "the event stream that does the work is refused",
    onClick(`say("Saved"); new EventSource("/api/save"); await sleep(500)`),
    saveAnswers({ status: 500 }),
  ),
  neverPasses(
    "a GraphQL query does not make up for a mutation that was cut off",
    onClick(`const body = JSON.stringify({ query: "mutation { save }" });
      await fetch("/api/save", { method: "POST", body, signal: AbortSignal.timeout(600) }).catch(() => {});
      await post("/api/save", { query: "query { me }" }); say("Saved")`),
    saveAnswers({ ms: 9000 }, { json: { data: { me: 1 } } }),
  ),
];

const LIST = "<ul id=list><li>Old<li>Other<li>Third</ul>";
const isGone = { expect: [text("Old", { not: true })] };
const SURE = "<h2>Are you sure?</h2><form method=post><button>Yes, delete</button></form>";

const questions = [
  landsOn(neverPasses, "Delete leads to a page that asks", SURE, { expect: [text("Edit", { not: true })] }),
  neverPasses(
    "Delete turns the row into a question",
    onClick(`list.firstChild.innerHTML = "Are you sure? <button>Yes</button>"`, LIST, "Delete"),
    isGone,
  ),
  neverPasses(
    "Delete opens a bubble",
    onClick(`add("<div role=tooltip>Delete this row? <button>No</button><button>Yes</button></div>")`, "", "Delete"),
    {
      expect: [{ type: "changed" }],
    },
  ),
  addsRow(
    neverPasses,
    "a question names cookies",
    modal("Delete the recipe Oat cookies? <button>Cancel</button><button>Delete</button>"),
  ),
  addsRow(
    passes,
    "a cookie banner comes up",
    modal("We use cookies. Is that all right? <button>Reject</button><button>Accept all</button>"),
  ),
  landsOn(passes, "the page that asks is expected", SURE),
  passes(
    "a deletion offers to go on",
    onClick(
      `await post(); list.firstChild.remove(); add("<p>Delete another? <button>Yes</button></p>")`,
      LIST,
      "Delete",
    ),
    isGone,
  ),
];

export const lookalikes: Scenario[] = [
  ...wordsOfSuccess,
  ...expectedErrors,
  ...errorsAmongData,
  ...restyled,
  ...bodies,
  ...questions,
];
