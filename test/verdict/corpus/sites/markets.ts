// Marketplaces, auctions, property and job listings.
import {
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  on,
  passes,
  press,
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const top = `<header><b>Swapyard</b> <nav><a href=/browse>Browse</a> · <a href=/sell>Sell</a> · <a href=/inbox>Inbox</a></nav></header>`;
const lot = (script: string, more = "") => `${top}<main><h1>Lot 404: brass ship's clock</h1>
  <p>Condition: chime not working, glass intact.</p><p>Current bid <strong id=price>£120</strong> · Ends in <span id=left>540</span>s</p>
  <form id=bidding><label>Maximum bid <input id=amount type=number></label><button id=go>Place bid</button></form>
  <div id=out aria-live=polite></div><ol id=bids><li>Bidder 7: £120</li></ol>${more}</main>
  <script>setInterval(() => left.textContent--, 1000)</script>${on("#bidding", script, "submit")}`;
const bid = [fill("#amount", "150"), click("#go")];
const advert = (action: string) => `${top}<h1>Sell an item</h1><form method=post action="${action}">
  <p><label>Title <input name=title id=headline required></label></p><p><label>Price <input name=price value=45></label></p>
  <button id=go>Publish advert</button></form>`;
const publish = [fill("#headline", "Oak bookcase"), click("#go")];
const job = (
  script: string,
) => `<header>Workfinder</header><main><h1>Warehouse shift lead</h1><p>Full time · £31,000</p>
  <section id=panel><label>Email <input id=email value="applicant@example.test"></label>
  <label>CV <input id=cv type=file></label><button id=go>Send application</button></section><div id=out></div></main>${on("#go", script)}`;
const attachCv: Scenario["steps"][number] = {
  action: "upload",
  selector: "#cv",
  files: [{ name: "cv.txt", contentType: "text/plain", data: btoa("Six years in logistics") }],
};
const flats = (script: string) => `<header>Keyhole Lettings</header><h1>2-bed flats near the harbour</h1>
  <button id=go>Save search</button><div id=out role=status></div>
  <article><h2>Quay Street</h2><p>£1,150 pcm <span style="color:#c00">Reduced</span></p></article>
  <article><h2>Ropewalk</h2><p>£980 pcm <span style="background:#c00;color:#fff">No longer available</span></p></article>
  ${on("#go", script)}`;
const item = (
  label: string,
  script: string,
  more = "",
) => `${top}<h1>Touring bicycle, 56 cm</h1><p>£260 · Collection only</p>
  ${more}<button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const stock = (script: string) => `${top}<h1>My listings</h1><table>
  <tr id=lamp><td>Desk lamp<td id=state>Active<td><button id=go>Manage</button><tr><td>Camping stove<td>Expired<td></table>
  <div id=out></div>${on("#go", script)}`;

export const markets: Scenario[] = [
  passes(
    "bid leads while the reserve is still unmet",
    lot(`const r = await (await post("/api/lots/404/bids")).json();
    price.textContent = "£" + r.current;
    out.innerHTML = '<p>You are the highest bidder</p><p style="color:#b45309">Reserve not met</p>'`),
    {
      server: {
        "/api/lots/404/bids": { status: 201, ms: 300, json: { current: 125, leading: true, reserve_met: false } },
      },
      steps: bid,
      expect: [text("highest bidder")],
    },
  ),
  passes(
    "bid is confirmed in a review dialog",
    lot(
      `review.showModal()`,
      `<dialog id=review><h2>Review your bid</h2>
    <p>Bids are binding and cannot be withdrawn.</p><button id=yes>Confirm bid</button></dialog>
    ${on("#yes", `await post("/api/bids"); review.close(); bids.insertAdjacentHTML("afterbegin", "<li>You: £150</li>")`)}`,
    ),
    {
      steps: [...bid, click("#yes")],
      expect: [text("You: £150", { within: "#bids" })],
    },
  ),
  isWronglyDoubted("advert goes live above scam advice", advert("/adverts"), {
    server: {
      "/adverts": { redirect: "/adverts/8812" },
      "/adverts/8812": {
        html: `${top}<p role=status>Your advert is live</p><h1>Oak bookcase</h1><img src=/photos/none.jpg alt="">
        <aside role=note style="background:#fff3cd;padding:8px"><b>Stay safe.</b> Never share a verification code with a buyer.
        We cannot refund payments made outside Swapyard.</aside>`,
      },
    },
    steps: publish,
    expect: [url("/adverts/*"), text("Oak bookcase")],
  }),
  passes(
    "application with a CV lands in a list with older rejections",
    job(`go.disabled = true;
    await fetch("/api/files", { method: "PUT", body: cv.files[0] }); await post("/api/applications");
    panel.innerHTML = "<h2>Application sent</h2><h3>Your applications</h3><table><tr><td>Warehouse shift lead<td>Submitted<td>Today" +
      "<tr><td>Stock controller<td style='color:#b00'>Rejected<td>3 March</table>"`),
    {
      server: {
        "/api/applications": { status: 201, ms: 500, json: { id: 77, state: "submitted", rejection_reason: null } },
      },
      steps: [attachCv, click("#go")],
      expect: [text("Application sent")],
    },
  ),
  passes(
    "property search is kept while an ad pixel fails",
    flats(`post("/collect/conversion"); await post("/api/saved-searches");
    go.textContent = "Search saved"; say("We will email you when new flats match.")`),
    {
      server: {
        "/collect/conversion": { status: 503 },
        "/api/saved-searches": { status: 201, json: { id: 4, alerts: "daily" } },
      },
      expect: [text("Search saved"), request("/api/saved-searches", { method: "POST" })],
    },
  ),
  passes(
    "watchlist heart turns on after a token refresh",
    item(
      "♡ Watch",
      `let r = await post("/api/watchlist");
    if (r.status === 401) { await post("/api/session/refresh"); r = await post("/api/watchlist") }
    if (r.ok) { go.textContent = "♥ Watching"; go.setAttribute("aria-pressed", "true") }`,
    ),
    {
      server: {
        "/api/watchlist": [
          { status: 401, json: { error: "token_expired" } },
          { status: 201, json: { watchers: 9 } },
        ],
      },
      expect: [element("#go[aria-pressed=true]")],
    },
  ),
  passes(
    "message to a seller talks about a failed payment",
    item(
      "Send",
      `await post("/api/threads/5/messages", { body: note.value });
    out.innerHTML = "<div class=bubble><p>" + note.value + "</p><small>Delivered</small></div>"; note.value = ""`,
      `<textarea id=note aria-label=Message></textarea>`,
    ),
    {
      steps: [fill("#note", "Sorry, my payment failed yesterday. Is it still for sale?"), click("#go")],
      expect: [text("Delivered")],
    },
  ),
  isWronglyDoubted(
    "seller declines a low offer",
    item(
      "Decline offer",
      `await post("/api/offers/31/decline"); go.remove();
    out.innerHTML = '<div role=alert style="color:#b91c1c">Offer declined. We have told the buyer.</div>'`,
      `<p>Offer received: £90</p>`,
    ),
    {
      server: { "/api/offers/31/decline": { json: { id: 31, status: "declined" } } },
      expect: [text("Offer declined")],
    },
  ),
  passes(
    "listing is ended after a native confirm",
    stock(`if (!confirm("End this listing? This cannot be undone.")) return;
    await fetch("/api/listings/12", { method: "DELETE" }); lamp.remove(); say("Listing ended")`),
    {
      server: { "/api/listings/12": { status: 204 } },
      dialogs: "accept",
      expect: [text("Desk lamp", { not: true })],
    },
  ),
  passes(
    "job search drops a stale suggestions request",
    `<h1>Find a job</h1><form id=finder><input id=q aria-label=Keywords></form>
    <div id=out></div><script>let asking; q.oninput = () => { asking?.abort(); asking = new AbortController();
    fetch("/api/suggest?q=" + q.value, { signal: asking.signal }).catch(() => {}) }</script>
    ${on(
      "#finder",
      `asking.abort(); const r = await (await fetch("/api/jobs?q=" + q.value)).json();
      history.pushState({}, "", "/jobs?q=" + q.value);
      out.innerHTML = "<h2>2 jobs found</h2>" + r.titles.map((t) => "<p><a href=#>" + t + "</a></p>").join("")`,
      "submit",
    )}`,
    {
      server: {
        "/api/suggest": { ms: 2000 },
        "/api/jobs": { json: { titles: ["Failure analysis engineer", "Test engineer"] } },
      },
      steps: [fill("#q", "engineer"), press("Enter", "#q")],
      expect: [url("/jobs?q=engineer"), text("2 jobs found")],
    },
  ),
  passes(
    "viewing request is accepted through GraphQL",
    item(
      "Request a viewing",
      `go.disabled = true; await post("/graphql");
    say("Viewing requested. If you do not hear back within two days, call the seller.")`,
    ),
    {
      server: {
        "/graphql": { ms: 700, json: { data: { requestViewing: { viewing: { id: "v9" }, userErrors: [] } } } },
      },
      expect: [text("Viewing requested")],
    },
  ),
  passes(
    "too low a bid is refused as the test expects",
    lot(`const r = await (await post("/api/bids")).json();
    amount.setAttribute("aria-invalid", "true"); say(r.message, "color:#c00")`),
    {
      server: { "/api/bids": { status: 422, json: { message: "Your bid must be at least £125" } } },
      steps: [fill("#amount", "100"), click("#go")],
      expect: [text("must be at least £125")],
    },
  ),
  isUncertain(
    "bid is drawn in the history although the auction closed",
    lot(`post("/api/bids"); price.textContent = "£150";
    bids.insertAdjacentHTML("afterbegin", "<li>You: £150</li>")`),
    {
      server: { "/api/bids": { status: 409, ms: 400, json: { code: "AUCTION_CLOSED" } } },
      steps: bid,
      expect: [text("£150")],
    },
  ),
  neverPasses(
    "price reaches the bid because a rival got there first",
    lot(`const r = await (await post("/api/bids")).json();
    price.textContent = "£" + r.current; say("Another bidder got there first, so your bid was not accepted.")`),
    {
      server: { "/api/bids": { json: { accepted: false, current: 150 } } },
      steps: bid,
      expect: [text("£150", { within: "#price" })],
    },
  ),
  neverPasses(
    "live bid is refused over the socket",
    lot(
      `line.send(JSON.stringify({ bid: amount.value })); say("Bid placed")`,
      `<script>const line = new WebSocket("ws://" + location.host + "/live")</script>`,
    ),
    {
      socket: { ms: 300, json: { type: "error", message: "Paddle is not registered for this sale" } },
      setup: [{ action: "wait", ms: 400 }],
      steps: bid,
      expect: [text("Bid placed")],
    },
  ),
  neverPasses("advert page opens as a draft because the free limit is used up", advert("/adverts"), {
    server: {
      "/adverts": { redirect: "/adverts/8813" },
      "/adverts/8813": {
        html: `${top}<div class="notice notice--warning" style="background:#fff3cd;padding:8px">
        We couldn't publish this advert. You have used all 3 free adverts this month.</div><h1>Oak bookcase</h1><p>£45 · Draft</p>`,
      },
    },
    steps: publish,
    expect: [url("/adverts/*"), text("Oak bookcase")],
  }),
  neverPasses("publishing bounces to sign-in with the title in view", advert("/adverts"), {
    server: {
      "/adverts": { redirect: "/signin?next=/sell" },
      "/signin": {
        html: `${top}<h1>Sign in to continue</h1><p>Your advert: Oak bookcase</p><form method=post>
        <input type=email aria-label=Email><input type=password aria-label=Password><button>Sign in</button></form>`,
      },
    },
    steps: publish,
    expect: [text("Oak bookcase")],
  }),
  isUncertain(
    "applicant is thanked although the CV upload was refused",
    job(`
    await fetch("/api/attachments", { method: "PUT", body: cv.files[0] }); await post("/api/applications");
    panel.innerHTML = "<h2>Thanks for applying</h2><p>Attached: cv.txt</p>"`),
    {
      server: { "/api/attachments": { status: 415, json: { detail: "PDF or DOCX only" } } },
      steps: [attachCv, click("#go")],
      expect: [text("Thanks for applying"), text("cv.txt")],
    },
  ),
  neverPasses(
    "application call answers 200 for a filled vacancy",
    job(`await post("/api/applications"); panel.remove();
    say("This vacancy is no longer accepting applications.")`),
    {
      server: { "/api/applications": { json: { result: "vacancy_closed", applicationId: null } } },
      expect: [request("/api/applications", { method: "POST" })],
    },
  ),
  neverPasses(
    "saved search button quietly flips back",
    flats(`go.textContent = "Search saved";
    const r = await (await post("/api/saved-searches")).json(); if (!r.id) go.textContent = "Save search"`),
    {
      server: { "/api/saved-searches": { ms: 700, json: { id: null, used: 10, allowed: 10 } } },
      expect: [text("Search saved")],
    },
  ),
  neverPasses(
    "offer mutation returns user errors behind its toast",
    item("Offer £220", `await post("/graphql"); say("Offer sent")`),
    {
      server: {
        "/graphql": {
          json: { data: { makeOffer: { offer: null, userErrors: [{ message: "Seller does not take offers" }] } } },
        },
      },
      expect: [text("Offer sent")],
    },
  ),
  neverPasses(
    "question to a seller is marked undelivered",
    item(
      "Send",
      `out.innerHTML = "<p>" + note.value + "</p>"; note.value = "";
    const r = await (await post("/api/messages")).json();
    if (!r.delivered) out.insertAdjacentHTML("beforeend", "<small style='color:#d00'>Not delivered. Tap to retry</small>")`,
      `<textarea id=note aria-label=Message></textarea>`,
    ),
    {
      server: { "/api/messages": { ms: 600, json: { delivered: false } } },
      steps: [fill("#note", "Can I collect on Friday"), click("#go")],
      expect: [text("Can I collect on Friday")],
    },
  ),
  fails(
    "lamp stays active when marking it sold is dismissed",
    stock(`if (!confirm("Mark as sold?")) return;
    await post("/api/listings/12/sold"); state.textContent = "Sold"`),
    { expect: [text("Sold", { within: "#state" })] },
  ),
  isCaught(
    "relist button throws on a missing category",
    stock(`const listing = { id: 12 };
    await post("/api/relist", { category: listing.category.id }); say("Relisted")`),
    "page_error",
  ),
  neverPasses(
    "application is held up by an unanswered screening question",
    `<header>Workfinder</header><h1>Apply: night porter</h1>
    <ol><li>Your details<li>Questions<li>Application complete</ol><form method=post action=/apply>
    <label>Notice period <input name=notice required></label><button id=go>Submit</button></form>`,
    {
      server: { "/apply": { html: "<h1>Application complete</h1>" } },
      expect: [text("Application complete")],
    },
  ),
];
