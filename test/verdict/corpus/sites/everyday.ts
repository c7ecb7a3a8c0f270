// Everyday flows, each once as it should go and once with a fault that hides behind a success.
import {
  CONTENT,
  click,
  element,
  fill,
  neverPasses,
  onClick,
  passes,
  press,
  type Reply,
  type Setting,
  text,
  url,
} from "../scenario.ts";

export function both(name: string, page: string, setting: Setting, fault: string, reply: Reply, good: Reply = {}) {
  const answering = (answer: Reply) => ({ ...setting, server: { ...setting.server, "/api/save": answer } });
  return [
    passes(name, page, answering(good)),
    neverPasses(`${name}: ${fault}`, page, { ...answering(reply), timeoutSec: 3 }),
  ];
}

const ANSWER = "const answer = await (await post()).json();";
const CHAT = `<div id=log role=log></div><textarea id=line></textarea><script>line.onkeydown = async (event) => { if (event.key !== "Enter") return; event.preventDefault();
  const row = log.appendChild(document.createElement("p")); row.textContent = line.value; line.value = "";
  if (!(await (await post()).json()).id) row.insertAdjacentHTML("beforeend", " <small style=color:#d00>Not delivered</small>") }</script>`;
const SWITCH = `<button id=go role=switch aria-checked=false>Alerts</button><script>go.onclick = async () => { go.ariaChecked = true; go.ariaChecked = (await (await post()).json()).on }</script>`;
const PLAN = `<select id=plan><option>Free<option>Team</select><p id=out>Plan: Free</p><script>plan.onchange = async () => { say("Plan: " + plan.value); say("Plan: " + (await (await post()).json()).plan) }</script>`;
const CHECKOUT = "<form method=post action=/api/save><input id=name name=name><button id=go>Pay</button></form>";
const receipt = (notice: string): Reply => ({ html: `<h1>Your order</h1>${notice}${CONTENT}` });

export const everyday = [
  ...both(
    "a chat message",
    CHAT,
    { steps: [fill("#line", "See you at six"), press("Enter", "#line")], expect: [text("See you at six")] },
    "not delivered",
    {},
    { json: { id: 4 } },
  ),
  ...both(
    "a switch",
    SWITCH,
    { expect: [element("#go", { checked: true })] },
    "it springs back",
    { ms: 400, json: { on: false } },
    { json: { on: true } },
  ),
  ...both(
    "a plan",
    PLAN,
    { steps: [{ action: "select", selector: "#plan", value: "Team" }], expect: [text("Plan: Team")] },
    "the server keeps the old one",
    { ms: 400, json: { plan: "Free" } },
    { json: { plan: "Team" } },
  ),
  ...both(
    "a checkout",
    CHECKOUT,
    { steps: [fill("#name", "Kim"), click("#go")], expect: [text("Your order")] },
    "the payment is declined",
    receipt("<p>Payment declined by the bank.</p>"),
    receipt("<p>Thank you. A receipt is on its way.</p>"),
  ),
  ...both(
    "a coupon",
    onClick(`${ANSWER} say("Coupon SPRING " + answer.note)`, "", "Apply"),
    { expect: [text("SPRING")] },
    "it has expired",
    { json: { note: "has expired" } },
    { json: { note: "takes 10% off" } },
  ),
  ...both(
    "an Italian profile",
    onClick(`${ANSWER} out.role = "status"; say(answer.note)`, "", "Salva"),
    { expect: [text("aggiornato")] },
    "it is not updated",
    { json: { note: "Il profilo non è stato aggiornato" } },
    { json: { note: "Profilo aggiornato" } },
  ),
  ...both(
    "a follow button",
    onClick(`go.textContent = "Following"; ${ANSWER} if (!answer.following) go.textContent = "Follow"`, "", "Follow"),
    { expect: [text("Following")] },
    "it is undone",
    { ms: 400 },
    { json: { following: true } },
  ),
  ...both(
    "a route in an app",
    onClick(`history.pushState(0, "", "/reports"); ${ANSWER} out.innerHTML = answer.view`, CONTENT, "Reports"),
    { expect: [url("/reports")] },
    "there is no access",
    { json: { view: "<h2>You don’t have access to this page</h2>" } },
    { json: { view: "<h2>Reports</h2><p>Nothing to show yet</p>" } },
  ),
  ...both(
    "a bulk import",
    onClick(`await post(); say("Import finished")`, "", "Import"),
    { expect: [text("Import finished")] },
    "a 207 holds a refusal",
    { status: 207, json: { items: [{ status: 201 }, { status: 422, error: "Bad date" }] } },
    { status: 207, json: { items: [{ status: 201 }, { status: 201 }] } },
  ),
  ...both(
    "a sign-up",
    onClick(
      `${ANSWER} say("Check your inbox"); if (answer.suspect) add('<iframe title="hCaptcha challenge" srcdoc="Pick the boats"></iframe>')`,
      "",
      "Join",
    ),
    { expect: [text("Check your inbox")] },
    "a captcha follows",
    { json: { suspect: true } },
  ),
];
