// More everyday flows, each once as it should go and once with a fault that hides behind a success.

import { CONTENT, click, element, fill, onClick, type Reply, request, text, url } from "../scenario.ts";
import { both } from "./everyday.ts";

const ANSWER = "const answer = await (await post()).json();";
const shows = (html: string): Reply => ({ json: { html } });
const DRAWS = `${ANSWER} out.innerHTML = answer.html`;
const ROWS = `<table><tr id=row><td>Invoice 7<td><button id=go>Delete</button><tr><td>Invoice 8</table><script>go.onclick = async () => { const kept = row; kept.hidden = true; ${ANSWER} kept.hidden = answer.gone }</script>`;
const SETTINGS =
  "<form method=post action=/api/save><label>City <input id=city name=city></label><button id=go>Update</button></form>";
const settings = (notice: string): Reply => ({
  html: `<h1>Settings</h1>${CONTENT}${notice}<input id=city value=Oslo>`,
});
const QUERY = `const { data } = await (await post("/api/save", { query: "query { builds { state } }" })).json(); say("Builds refreshed")`;

export const errands = [
  ...both(
    "a row is deleted",
    ROWS,
    { expect: [text("Invoice 7", { not: true })] },
    "it comes back",
    { ms: 500, json: { gone: false } },
    { json: { gone: true } },
  ),
  ...both(
    "a booking",
    onClick(DRAWS, "", "Book"),
    { expect: [text("Room 4")] },
    "somebody was quicker",
    shows("<p>Sorry, Room 4 has just been booked by someone else</p>"),
    shows("<p>Room 4 is yours from 9 to 10</p>"),
  ),
  ...both(
    "a transfer",
    onClick(DRAWS, "", "Send"),
    { expect: [request("/api/save")] },
    "an amber alert stops it",
    shows(
      "<div class='alert alert-warning' role=alert style=background:#fff3cd>Your balance is too low for this transfer</div>",
    ),
    shows("<div class='alert alert-info' role=alert style=background:#cff4fc>The money is on its way</div>"),
  ),
  ...both(
    "an address",
    SETTINGS,
    { steps: [fill("#city", "Oslo"), click("#go")], expect: [element("#city", { value: "Oslo" })] },
    "the form comes back with a list of errors",
    settings("<ul class=errorlist><li>Postnummeret passer ikke til byen</ul>"),
    settings("<ul class=messagelist><li>Adressen er oppdatert</ul>"),
  ),
  ...both(
    "a query",
    onClick(QUERY, "", "Refresh"),
    { expect: [text("refreshed")] },
    "it is answered in part",
    { json: { data: { builds: null }, errors: [{ message: "Timed out" }] } },
    { json: { data: { builds: { state: "FAILED" } } } },
  ),
  ...both(
    "an upload",
    onClick(DRAWS, "", "Upload"),
    { expect: [text("report.pdf")] },
    "it has a red cross",
    shows("<p>report.pdf <span class=upload-error style=color:#c00 role=img aria-label=Failed>✕</span></p>"),
    shows("<p>report.pdf <span style=color:green role=img aria-label=Done>✓</span></p>"),
  ),
  ...both(
    "a publication",
    onClick(DRAWS, "", "Publish"),
    { expect: [text("published")] },
    "it awaits approval",
    shows("<p>The post is waiting to be published</p>"),
    shows("<p>The post is published and can be shared</p>"),
  ),
  ...both(
    "a subscription",
    onClick(`${ANSWER} location = answer.to`, "", "Subscribe"),
    {
      expect: [url("/account")],
      server: {
        "/account": {
          html: `<h1>Account</h1>${CONTENT}<script>if (location.search) add('<dialog id=wall><p>Your session has timed out</p><button>Sign in again</button></dialog>').showModal()</script>`,
        },
      },
    },
    "a modal ends the session",
    { json: { to: "/account?old" } },
    { json: { to: "/account" } },
  ),
  ...both(
    "a Korean order",
    onClick(DRAWS, "", "주문"),
    { expect: [text("주문")] },
    "an error shows",
    shows("<p role=alert style=color:#e03131>주문 처리 중 문제가 생겼어요</p>"),
    shows("<p role=alert style=color:#2f9e44>주문 접수됐어요</p>"),
  ),
  ...both(
    "a form in a frame",
    `<iframe srcdoc="<form method=post action=/api/save><button id=go>Send</button></form>"></iframe>`,
    { expect: [text("your message")] },
    "the frame answers 429",
    { status: 429, html: "<p>We kept your message for later</p>" },
    { html: "<p>We have your message</p>" },
  ),
];
