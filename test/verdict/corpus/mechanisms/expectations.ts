// Each expectation with each of its fields, calls that lack steps or expectations, and `next`.
import type { Expectation } from "../../../../lib/contract/browsing/expectations.ts";
import {
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  onClick,
  passes,
  request,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const SHOP = onClick(
  `await post(); say("Order 1042 placed"); list.insertAdjacentHTML("beforeend", "<li>Tea"); draft.remove(); gift.checked = true;
   coupon.value = "SPRING"; go.disabled = true; document.title = "Thanks | Shop"; history.pushState(0, "", "/orders/1042?tab=items")`,
  "<ul id=list><li>Milk<li hidden>Jam</ul><p id=draft>Draft</p><input id=gift type=checkbox><input id=coupon><aside id=side>Offers</aside>",
);
const holds = (name: string, ...expect: Expectation[]) => passes(name, SHOP, { expect });
const lacks = (name: string, ...expect: Expectation[]) =>
  fails(name, SHOP, { expect, timeoutSec: 1, next: "escalate" });
const not = true;
const CHANGED: Expectation = { type: "changed" };
const MISSING = { action: "click", selector: "#missing", timeout: 200 } as const;

export const expectations = [
  holds("text by pattern, and within", text("order \\d+ placed", { regex: true }), text("Tea", { within: "#list" })),
  holds("text that is gone", text("Draft", { not })),
  holds(
    "a path, a query, a wildcard and a whole address",
    url("/orders/1042"),
    url("/orders/1042?tab=items"),
    url("/orders/*"),
    url("http://127.0.0.1:*/orders/*"),
    url("/", { not }),
  ),
  holds(
    "a title",
    { type: "title", text: "thanks" },
    { type: "title", text: "^Thanks", regex: true },
    { type: "title", text: "Cart", not },
  ),
  holds(
    "an element by each field",
    element("li", { count: 2 }),
    element("li", { text: "Tea" }),
    element("#coupon", { value: "SPRING" }),
    element("#gift", { checked: true }),
    element("#go", { disabled: true }),
  ),
  holds("an element that is gone", element("#draft", { not }), element("#draft", { count: 0 })),
  holds("a change here and none there", { type: "changed", within: "#list" }, { type: "dialog", not }),
  holds(
    "a request by method and status",
    request("/api/save", { method: "POST", status: 200 }),
    request("/api/*", { status: "2xx" }),
    request("/api/delete", { not }),
  ),
  lacks("text outside its scope", text("Tea", { within: "#side" })),
  lacks("part of a number", text("Order 104")),
  lacks("a path that only begins alike", url("/orders")),
  lacks("another query", url("/orders/1042?tab=payment")),
  lacks("another title", { type: "title", text: "Cart" }),
  lacks("a count that takes in a hidden row", element("li", { count: 3 })),
  lacks("another value", element("#coupon", { value: "SPR" })),
  lacks("a box that should be clear", element("#gift", { checked: false })),
  lacks("a dialog that never opens", { type: "dialog" }),
  lacks("another method", request("/api/save", { method: "DELETE" })),
  lacks("a request that should not be made", text("Tea"), request("/api/save", { not })),
  lacks("one of two", text("Tea"), text("Milk", { not })),
  fails("a request that fails", onClick("post()"), { ...saveAnswers({ status: 500 }), expect: [request("/api/save")] }),
  neverPasses("a request whose 200 reports errors", onClick("post()"), {
    ...saveAnswers({ json: { errors: ["No"] } }),
    expect: [request("/api/save")],
  }),
  neverPasses("a request that only the load made", onClick(`say("Hello")`, "<script>post()</script>"), {
    expect: [request("/api/save")],
  }),
  fails("a change that is only a focus ring", onClick("", "<style>#go:focus { outline: 5px solid red }</style>"), {
    expect: [CHANGED],
  }),
  fails(
    "a change somewhere else",
    onClick(`far.textContent = "Moved"`, `<p id=near>Still</p><p id=far style="margin-top:200px">Here</p>`),
    { expect: [{ type: "changed", within: "#near" }] },
  ),
  fails("a change under a mask", onClick("token.textContent = Math.random()", "<p id=token>0</p>"), {
    expect: [CHANGED],
    mask: ["#token"],
  }),
  isUncertain("a change that is an error", onClick(`say("Access denied", "color:red")`), {
    expect: [CHANGED],
    problem: "error_message",
  }),
  passes(
    "a change on a canvas",
    onClick(`board.getContext("2d").fillRect(0, 0, 80, 80)`, "<canvas id=board></canvas>"),
    { expect: [CHANGED] },
  ),
  passes("no change, as expected", onClick(""), { expect: [{ type: "changed", not }] }),
  passes("a negative that judges only the final screen", onClick(`say("Uploading"); await sleep(300); say("Done")`), {
    expect: [text("Done"), text("Uploading", { not })],
  }),
  passes("Saved once more, with a request to show for it", onClick("await post()", "<p>Saved</p>"), {
    heldBefore: true,
  }),
  passes("a field that is only filled", "<input id=note>", {
    steps: [fill("#note", "Kim")],
    expect: [element("#note", { value: "Kim" })],
  }),
  passes(
    "a menu that opens on hover",
    "<style>#menu:not(:hover) p { display: none }</style><div id=menu>Menu<p>Settings</p></div>",
    { steps: [{ action: "hover", selector: "#menu" }], expect: [text("Settings")] },
  ),
  passes("an optional step that fails", onClick(`say("Saved")`), {
    steps: [{ ...MISSING, optional: true }, click("#go")],
  }),
  passes("a page as loaded", `<p id=out></p><script>post().then(() => say("Saved"))</script>`, { steps: [] }),
  isUncertain("Saved from before, and a button that only greys out", onClick("go.disabled = true", "<p>Saved</p>"), {
    heldBefore: true,
  }),
  isUncertain(
    "Saved by setup, and a dead button",
    onClick("", `<button id=first onclick="say('Saved')">First</button>`),
    { setup: [click("#first")], heldBefore: true },
  ),
  isUncertain("a value that was typed, and a dead button", onClick("", "<input id=note>"), {
    steps: [fill("#note", "Kim"), click("#go")],
    expect: [element("#note", { value: "Kim" })],
  }),
  isUncertain("a negative with a typo", onClick(`say("Hello")`, "<p>Draft</p>"), { expect: [text("Darft", { not })] }),
  isUncertain("a page as loaded that throws", "<p>Saved</p><script>app.start()</script>", {
    steps: [],
    problem: "page_error",
  }),
  isUncertain("a success with nothing expected", SHOP, { expect: [], next: "escalate" }),
  isCaught("a page as loaded that answers 404", "", "http_error", {
    steps: [],
    server: { "/": { status: 404, html: "<p>Gone</p>" } },
  }),
  fails("a missing button", SHOP, { steps: [fill("#coupon", "A"), MISSING], problem: "step_failed", next: "retry" }),
  fails("a missing button after setup has ordered", SHOP, {
    setup: [click("#go")],
    steps: [MISSING],
    problem: "step_failed",
    next: "escalate",
  }),
  fails("a missing button, though Saved shows", onClick(`say("Saved")`), {
    steps: [click("#go"), MISSING],
    problem: "step_failed",
    next: "escalate",
  }),
  fails("an order that leaves by beacon", onClick(`navigator.sendBeacon("/api/order", "1")`), { next: "escalate" }),
  isUncertain(
    "Saved from before, and a field that only loses its focus",
    onClick("go.disabled = true", "<p>Saved</p><input id=note>"),
    { setup: [fill("#note", "Kim")], heldBefore: true },
  ),
];
