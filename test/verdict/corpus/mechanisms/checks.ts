// The expectation types, their fields, and the verdict table.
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
  type Scenario,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const ROWS = `<table><tr id=first><td>Budget<td id=one>Draft<tr id=second><td>Roadmap<td id=two>Draft</table>`;
const CLOCK = `<p id=clock style="width:300px;height:24px"></p><script>setInterval(() => clock.textContent = Date.now(), 200)</script>`;
/** A button that looks the same when hovered, focused or pressed. */
const FLAT = `<style>#go { all: unset; padding: 8px; background: #ddd }</style>`;
const CONFIRMED_DELETE = onClick(
  `if (confirm("Delete the budget?")) { await post("/api/delete"); first.remove() }`,
  ROWS,
  "Delete",
);

export const checks = [
  fails("the text appears in the row next to the one named", onClick(`await post(); one.textContent = "Saved"`, ROWS), {
    expect: [text("Saved", { within: "#second" })],
  }),
  passes(
    "the text appears in the named row, and another already had it",
    onClick(`await post(); two.textContent = "Saved"`, `${ROWS}<script>one.textContent = "Saved"</script>`),
    { expect: [text("Saved", { within: "#second" })], heldBefore: false },
  ),
  passes(
    "a pattern that spans inline elements and line breaks in the source",
    onClick(`await post(); out.innerHTML = "Order <b>#<span>48213</span></b>\\n    confirmed"`),
    { expect: [text("Order #\\d{5} confirmed", { regex: true })] },
  ),
  fails("a dot in plain text is not a wildcard", onClick(`await post(); say("Total 1250")`), {
    expect: [text("Total 1.50")],
  }),
  passes("negated text that showed only on the way", onClick(`say("Uploading"); await post(); say("Saved")`), {
    ...saveAnswers({ ms: 700 }),
    expect: [text("Saved"), text("Uploading", { not: true })],
  }),
  isUncertain("only a negative, about text that was never there", onClick(`say("Still a draft")`), {
    expect: [text("Payment declined", { not: true })],
  }),
  passes(
    "only a negative, about a row that setup added",
    onClick(
      `await post("/api/delete"); document.querySelector(".tag").remove()`,
      `<button id=make onclick="add('<p class=tag>Urgent</p>')">Add a tag</button>`,
      "Remove",
    ),
    { setup: [click("#make")], expect: [element(".tag", { not: true })] },
  ),

  fails(
    "the query differs from the wanted one by a last digit",
    onClick(`history.pushState({}, "", "/items?page=20"); say("Last page")`),
    { expect: [url("/items?page=2")] },
  ),
  passes(
    "a title that matches a pattern while the page stays the same",
    `<title>Inbox (3)</title>${onClick(`await post(); document.title = "Inbox (0)"`, "", "Mark all as read")}`,
    { expect: [{ type: "title", text: "^Inbox \\(0\\)$", regex: true }] },
  ),
  fails(
    "the wanted title is only the title of a drawing",
    `<title>Editor</title>` +
      onClick(`add('<svg width=40 height=40><title>Published</title><circle cx=20 cy=20 r=10 /></svg>')`),
    { expect: [{ type: "title", text: "Published" }] },
  ),

  passes(
    "a count that leaves out a hidden template row",
    onClick(
      `await post(); list.insertAdjacentHTML("beforeend", "<li>Tape")`,
      `<ul id=list><li hidden>Template<li>Paper<li>Ink</ul>`,
    ),
    { expect: [element("#list li", { count: 3 })] },
  ),
  fails(
    "the fields hold on different elements, and together on none",
    onClick(
      `say("Updated"); document.querySelector("[value=weekly]").checked = true`,
      `<label><input type=radio name=pace value=daily> Daily</label><label><input type=radio name=pace value=weekly> Weekly</label>`,
    ),
    { expect: [element("[name=pace]", { value: "daily", checked: true })] },
  ),
  passes(
    "a button disabled by its fieldset and a field emptied by script",
    onClick(
      `await post(); note.value = ""; group.disabled = true`,
      `<fieldset id=group><input id=note value="First draft"><button id=send>Send</button></fieldset>`,
    ),
    { expect: [element("#send", { disabled: true }), element("#note", { value: "" })] },
  ),
  fails(
    "a box whose checked attribute is stale",
    `<h1>Alerts</h1><label><input type=checkbox id=go checked onclick="post()"> Weekly digest</label>`,
    { expect: [element("#go", { checked: true })] },
  ),

  passes("an accepted confirmation and the request behind it", CONFIRMED_DELETE, {
    dialogs: "accept",
    expect: [
      { type: "dialog", text: "Delete the budget?" },
      request("/api/delete", { method: "POST" }),
      element("#first", { not: true }),
    ],
  }),
  isCaught("a confirmation that nobody asked to accept", CONFIRMED_DELETE, "unexpected_dialog"),
  fails(
    "the dialog's words are on the page, but the dialog stays shut",
    onClick(`say("Invite a teammate")`, `<dialog>Invite a teammate</dialog>`, "Invite"),
    { expect: [{ type: "dialog", text: "Invite a teammate" }] },
  ),

  neverPasses("nothing changes but a masked clock", FLAT + onClick("", CLOCK), {
    mask: ["#clock"],
    expect: [{ type: "changed" }],
  }),
  passes(
    "a canvas repainted inside the named part, beside a masked clock",
    onClick(
      `await post(); const pen = chart.getContext("2d"); pen.fillStyle = "#27a"; pen.fillRect(20, 20, 120, 70)`,
      `<canvas id=chart width=240 height=120></canvas>${CLOCK}`,
      "Draw",
    ),
    { mask: ["#clock"], expect: [{ type: "changed", within: "#chart" }] },
  ),
  fails(
    "the named part is rebuilt with the same pixels",
    onClick(
      `cart.innerHTML = "<p>Your cart is empty</p>"; say("Lamp")`,
      `<div id=cart style="position:fixed;top:300px;left:20px;width:300px"><p>Your cart is empty</p></div>`,
      "Add",
    ),
    { expect: [{ type: "changed", within: "#cart" }] },
  ),

  fails(
    "the method matches one request and the status another",
    onClick(`await fetch("/api/save"); await post(); say("Finished")`),
    {
      ...saveAnswers({ status: 200 }, { status: 403 }),
      expect: [request("/api/save", { method: "POST", status: 200 })],
    },
  ),
  passes(
    "a refusal that was asked for, with its message",
    onClick(`if (!(await post()).ok) add('<p role=alert style="color:#b00">That code has already been used</p>')`),
    {
      ...saveAnswers({ status: 409, json: { error: "used" } }),
      expect: [request("/api/save", { status: 409 }), text("That code has already been used")],
    },
  ),
  passes(
    "an XMLHttpRequest matched by wildcard, beside a failing beacon",
    onClick(`navigator.sendBeacon("/analytics/collect", "{}"); const call = new XMLHttpRequest();
      call.open("PATCH", "/api/items/81?fields=title"); call.onload = () => say("Renamed"); call.send("{}")`),
    { server: { "/analytics/collect": { status: 503 } }, expect: [request("/api/items/*", { method: "PATCH" })] },
  ),

  neverPasses(
    "the request was made by setup, and the steps made none",
    onClick(`say("Still a draft")`, `<button id=earlier onclick="post()">Store</button>`),
    { setup: [click("#earlier"), { action: "wait", ms: 300 }], expect: [request("/api/save", { method: "POST" })] },
  ),
  isUncertain(
    "the text is left over from setup, and the steps do nothing",
    FLAT + onClick("", `<button id=earlier onclick="post().then(() => say('Saved'))">Store</button>`),
    { setup: [click("#earlier"), { action: "wait_for", selector: "text=Saved" }], heldBefore: true },
  ),
  passes(
    "the text held before, then went and came back with a write",
    onClick(`say("Working"); await post(); say("Saved")`, `<script>say("Saved")</script>`),
    { ...saveAnswers({ ms: 500 }), heldBefore: true },
  ),
  passes(
    "an optional step that finds nothing, under an error that was there before",
    onClick(
      `await post(); say("Saved")`,
      `<input id=city><p role=alert style="color:#b00">Could not load the weather</p>`,
    ),
    { steps: [{ ...click("#cookies"), optional: true, timeout: 300 }, fill("#city", "Porto"), click("#go")] },
  ),
] satisfies Scenario[];
