// Errors, refused fields and dialogs: found unasked, and no problem when asked for.
import {
  CONTENT,
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  onClick,
  passes,
  request,
  saveAnswers,
  text,
} from "../scenario.ts";

const modal = (inner: string) =>
  `add('<div style="position:fixed;inset:0;background:#0008;display:grid;place-items:center"><div style="background:#fff;padding:30px">${inner}</div></div>')`;
const SURE = "<p>Are you sure?</p><button>Yes</button><button>Cancel</button>";
const CONFIRMS = onClick(`if (confirm("Overwrite the file?")) say("Saved")`);
const FORM = "<form><input id=mail type=email required><button id=go>Join</button></form>";
const FLAGS = onClick(
  `await post(); mail.ariaInvalid = true; say("Enter a valid address", "color:#b00")`,
  "<input id=mail aria-describedby=out>",
);

export const messages = [
  isCaught("an error in plain black", onClick(`say("We could not reach the server")`), "error_message", {
    verdicts: ["uncertain"],
  }),
  isCaught(
    "a Finnish error, told by its colour",
    onClick(`say("Jotain meni pieleen", "color:#c62828")`),
    "error_message",
  ),
  isCaught(
    "a Greek error, told by its tinted alert",
    onClick(`out.role = "alert"; say("Κάτι πήγε στραβά", "background:#fde8e8")`),
    "error_message",
  ),
  isCaught(
    "a Swahili error, told by its class",
    onClick(`out.className = "toast toast-error"; say("Hitilafu imetokea")`),
    "error_message",
  ),
  isCaught(
    "an error in a shadow root below the fold",
    onClick(
      `out.attachShadow({ mode: "open" }).innerHTML = "<p style='margin-top:2000px;color:red'>Quota exceeded</p>"`,
    ),
    "error_message",
  ),
  isCaught("an error in a native alert", onClick(`alert("Upload failed")`), "error_message"),
  isUncertain(
    "an error toast that comes and goes",
    onClick(`say("Saved"); const toast = add("<p role=alert>Could not sync</p>"); await sleep(400); toast.remove()`),
    { problem: "error_message" },
  ),
  isUncertain(
    "a one-word error in red beside Saved",
    onClick(`say("Saved"); add("<p class=error style=color:red>Virhe</p>")`),
    { problem: "error_message" },
  ),
  isUncertain(
    "an error among a whole new list",
    onClick(
      `await post(); say("Saved"); add("<div>${CONTENT}${CONTENT}<p>We could not update your address. Please try again.</p></div>")`,
    ),
    { problem: "error_message" },
  ),
  isUncertain("a rejected promise", onClick(`say("Saved"); await sleep(100); throw new Error("store is closed")`), {
    problem: "page_error",
  }),
  isUncertain(
    "a fault that a framework catches and logs",
    onClick(`say("Saved"); try { window.store.put() } catch (error) { console.error(error) }`),
    { problem: "page_error" },
  ),
  isCaught("a malformed address", FORM, "validation_error", {
    steps: [fill("#mail", "kim@"), click("#go")],
    next: "retry",
  }),
  isCaught("a field that the server refuses", FLAGS, "validation_error", {
    ...saveAnswers({ status: 422 }),
    next: "escalate",
  }),
  isCaught("a prompt nobody foresaw", onClick(`prompt("Name it")`), "unexpected_dialog"),
  isCaught("a home-made modal", onClick(modal(SURE)), "unexpected_dialog"),
  fails("a confirm that is dismissed", CONFIRMS, { problem: "unexpected_dialog" }),
  neverPasses("the word, in a dialog that still asks", onClick(modal(`<p>Saved copies are replaced.</p>${SURE}`)), {
    problem: "unexpected_dialog",
  }),
  isUncertain("Saved behind a dialog that still asks", onClick(`say("Saved"); ${modal(SURE)}`), {
    problem: "unexpected_dialog",
  }),
  isUncertain("an expected error with a crash behind it", onClick(`await post(); say("Wrong password", "color:red")`), {
    ...saveAnswers({ status: 500 }),
    expect: [text("Wrong password")],
    problem: "request_failed",
  }),
  isCaught("a spinner that the click leaves behind", onClick(`add("<progress></progress>")`), "not_settled", {
    timeoutSec: 2,
  }),

  passes("a confirm that is accepted", CONFIRMS, { dialogs: "accept" }),
  passes("Saved in a native alert", onClick(`await post(); alert("Saved")`), { transient: true }),
  passes("an expected native confirm", CONFIRMS, { expect: [{ type: "dialog", text: "overwrite" }] }),
  passes("an expected home-made modal", onClick(modal(SURE)), { expect: [{ type: "dialog" }] }),
  passes("Saved in a modal with one button", onClick(modal("<p>Saved</p><button>OK</button>"))),
  passes(
    "Saved in a modal that offers what to do next",
    onClick(`await post(); ${modal("<h2>Saved</h2><p>Add another?</p><button>Add</button><button>Close</button>")}`),
  ),
  passes(
    "a modal that the steps answer",
    onClick(
      "ask.showModal()",
      `<dialog id=ask>Sure? <button id=yes onclick="ask.close(); say('Saved')">Yes</button></dialog>`,
    ),
    { steps: [click("#go"), click("#yes")] },
  ),
  passes("an expected refusal of a field, and its 422", FLAGS, {
    ...saveAnswers({ status: 422 }),
    expect: [text("Enter a valid address")],
  }),
  passes("an expected Finnish error, and its 400", onClick(`await post(); say("Salasana on väärä", "color:#c00")`), {
    ...saveAnswers({ status: 400 }),
    expect: [text("Salasana on väärä")],
  }),
  passes(
    "an expected error, named by its element",
    onClick(`await post(); add("<p class=form-error>That name is taken</p>")`),
    { ...saveAnswers({ status: 409 }), expect: [element(".form-error")] },
  ),
  passes("an expected 404", onClick("await post()"), {
    ...saveAnswers({ status: 404 }),
    expect: [request("/api/save", { status: 404 })],
  }),
  passes("an expected refusal by the browser", FORM, { expect: [element("#mail:user-invalid")] }),
  passes(
    "an error that a later step puts right",
    onClick(
      `(await post("/api/save", note.value)).ok ? say("Saved") : say("Too short", "color:red")`,
      "<input id=note>",
    ),
    { ...saveAnswers({ status: 422 }, {}), steps: [click("#go"), fill("#note", "Long enough"), click("#go")] },
  ),
  passes("an expected wait", onClick(`say("Processing…"); await post()`), {
    ...saveAnswers({ ms: 60_000 }),
    expect: [text("Processing")],
    timeoutSec: 2,
  }),
  passes(
    "a dialog that closes by itself",
    onClick(`note.showModal(); await sleep(400); note.close()`, "<dialog id=note>Sending the invitation</dialog>"),
    { expect: [{ type: "dialog", text: "invitation" }], transient: true },
  ),
  passes(
    "a settings dialog that stays open",
    `<button id=open onclick="panel.showModal()">Settings</button><p id=out></p><dialog id=panel><button id=go onclick="post().then(() => say('Saved'))">Save</button><button>Close</button></dialog>`,
    { setup: [click("#open")] },
  ),
  passes(
    "a German success in an alert, under a green tick",
    onClick(`out.role = "alert"; say("Ihre Angaben wurden übernommen", "color:#070")`),
    { expect: [text("übernommen")] },
  ),
  isWronglyDoubted(
    "a hint about what is required",
    onClick(
      `say("Step 2"); add("<p>Fields marked * are required</p><p>Password must be at least 8 characters</p><input type=text>")`,
    ),
    { expect: [text("Step 2")] },
  ),
  passes(
    "an empty state",
    onClick(
      `await post(); row.remove(); say("No invoices found. Nothing has been added yet.")`,
      "<p id=row>Invoice 7</p>",
    ),
    { expect: [text("Invoice 7", { not: true })] },
  ),
  isCaught(
    "an amber alert in Hungarian, over a 400",
    onClick(`await post(); out.role = "alert"; say("Próbáld újra később", "background:#fff3cd")`),
    "request_failed",
    saveAnswers({ status: 400 }),
  ),
  isUncertain(
    "an expected error, and a different failure of the page",
    onClick(`say("Name is required", "color:red"); form.focus()`),
    { expect: [text("Name is required")], problem: "page_error" },
  ),
  isUncertain(
    "the same error as before, raised again",
    onClick(
      `say("Saved"); old.remove(); await sleep(100); add("<p role=alert style=color:red>Could not reach the server</p>")`,
      "<p id=old role=alert style=color:red>Could not reach the server</p>",
    ),
    { problem: "error_message" },
  ),
];
