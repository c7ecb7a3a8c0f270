// Bookings, banking and government forms.
import {
  click,
  element,
  fails,
  fill,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  on,
  passes,
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const site = (brand: string, body: string): string => `<title>${brand}</title>
<style>
  header { background: #12355b; color: #fff; padding: 12px 16px } main { max-width: 760px; padding: 8px 16px }
  label { display: block; margin: 10px 0 } input, select, button { font: inherit; padding: 6px 10px }
  td, th { padding: 6px 14px; text-align: left } .card { border: 1px solid #ccd; padding: 12px; margin: 12px 0 }
  footer { color: #555; font-size: 13px; padding: 16px }
</style>
<script>const $ = (selector) => document.querySelector(selector)</script>
<header>${brand}</header><main>${body}</main><footer>Accessibility · Terms · Contact</footer>`;

export const travel: Scenario[] = [
  neverPasses(
    "a seat is shown as chosen, then quietly taken back",
    site(
      "Skyline Air",
      `<h1>Choose a seat</h1><p>Lisbon to Oslo, 12 May</p>
      <button>14A</button> <button>14B</button> <button id=c14>14C</button><p id=seat>No seat yet</p>
      ${on(
        "#c14",
        `$("#seat").textContent = "Your seat: 14C";
        const answer = await post("/api/bookings/K7Q2/seat", { seat: "14C" });
        if (!answer.ok) $("#seat").textContent = "No seat yet"`,
      )}`,
    ),
    {
      server: { "/api/bookings/K7Q2/seat": { status: 409, ms: 900, json: { reason: "SEAT_TAKEN" } } },
      steps: [click("#c14")],
      expect: [text("Your seat: 14C")],
    },
  ),
  neverPasses(
    "a transfer is rejected inside the bank's envelope",
    site(
      "Harbour Bank",
      `<h1>Move money</h1><form id=move><p>From Current account to Savings</p>
      <label>Amount <input id=amount inputmode=decimal></label><button>Transfer</button></form>
      ${on(
        "#move",
        `await post("/api/transfers", { amount: $("#amount").value });
        $("main").innerHTML = "<h1>Transfer submitted</h1><p>£900.00 to Savings</p>"`,
        "submit",
      )}`,
    ),
    {
      server: {
        "/api/transfers": {
          json: {
            Header: { TraceId: "a91c" },
            Body: { Status: "FAILED", Errors: [{ Code: "AM04", Text: "Insufficient funds" }] },
          },
        },
      },
      steps: [fill("#amount", "900"), click("text=Transfer")],
      expect: [text("Transfer submitted")],
    },
  ),
  neverPasses(
    "the confirmation address says the room has gone",
    site(
      "Quay Hotels",
      `<h1>Review your stay</h1><div class=card>Double room, 3 nights, €412</div>
      <form method=post action=/book><button id=reserve>Reserve</button></form>`,
    ),
    {
      server: {
        "/book": { redirect: "/booking/confirmation" },
        "/booking/confirmation": {
          html: site(
            "Quay Hotels",
            `<h1>Your booking</h1>
            <p>Sorry, we were unable to complete your reservation. The last room sold while you were checking out.</p>
            <a href="/">Look at other dates</a>`,
          ),
        },
      },
      steps: [click("#reserve")],
      expect: [url("/booking/confirmation")],
    },
  ),
  neverPasses(
    "adding a payee stops at a one-time code",
    site(
      "Harbour Bank",
      `<h1>Payees</h1><ul id=payees><li>City Energy</li></ul>
      <label>Payee <input id=payee></label><button id=addPayee>Add payee</button>
      <dialog id=stepUp><h2>Confirm it's you</h2><p>Enter the 6-digit code we sent to the phone ending 42.</p>
        <input autocomplete=one-time-code aria-label=Code maxlength=6> <button>Confirm</button></dialog>
      ${on(
        "#addPayee",
        `const row = document.createElement("li"); row.textContent = $("#payee").value; $("#payees").append(row);
        const answer = await (await post("/api/payees")).json(); if (answer.next === "otp") $("#stepUp").showModal()`,
      )}`,
    ),
    {
      server: { "/api/payees": { ms: 200, json: { next: "otp" } } },
      steps: [fill("#payee", "River Water"), click("#addPayee")],
      expect: [text("River Water")],
    },
  ),
  neverPasses(
    "a passport form comes back with an error summary",
    site(
      "Passport service",
      `<h1>Your current passport</h1><form method=post action=/renew/details>
      <label>Passport number <input id=number name=number></label><button>Save and continue</button></form>`,
    ),
    {
      server: {
        "/renew/details": {
          html: site(
            "Passport service",
            `<div style="border:5px solid #d4351c;padding:12px" tabindex=-1><h2>There is a problem</h2>
            <a href=#number style="color:#d4351c">Enter a passport number with 9 digits</a></div>
            <h1>Your current passport</h1><form method=post>
            <label>Passport number <input id=number value=12345 style="border:3px solid #d4351c"></label>
            <button>Save and continue</button></form>`,
          ),
        },
      },
      steps: [fill("#number", "12345"), click("text=Save and continue")],
      expect: [url("/renew/*")],
    },
  ),
  neverPasses(
    "cancelling a ferry asks first and is dismissed",
    site(
      "Sound Ferries",
      `<h1>Your crossing</h1><div class=card>Friday 08:15, car and 2 adults
      <p>Cancelled tickets are refunded within 5 days.</p><button id=cancel>Cancel ticket</button><p id=note></p></div>
      ${on(
        "#cancel",
        `if (!confirm("Cancel this crossing?")) return;
        await post("/api/tickets/88/cancel"); $("#note").textContent = "Ticket cancelled"`,
      )}`,
    ),
    { steps: [click("#cancel")], expect: [text("cancelled")] },
  ),
  neverPasses(
    "a German rail booking is refused in plain grey text",
    site(
      "Regiobahn",
      `<div lang=de><h1>Fahrkarte buchen</h1><p>Bremen nach Kiel, 2. Klasse, 34,90 €</p>
      <button id=buy>Zahlungspflichtig buchen</button><div id=result></div></div>
      ${on(
        "#buy",
        `const answer = await (await post("/api/buchung")).json();
        $("#result").innerHTML = "<h2>Ihre Buchung</h2><p style='color:#444'>" + answer.hinweis + "</p>"`,
      )}`,
    ),
    {
      server: {
        "/api/buchung": { json: { hinweis: "Die Zahlung ist leider fehlgeschlagen. Bitte versuchen Sie es erneut." } },
      },
      steps: [click("#buy")],
      expect: [text("Ihre Buchung")],
    },
  ),
  isUncertain(
    "a card looks frozen although the connection dropped",
    site(
      "Harbour Bank",
      `<h1>Debit card ending 0417</h1><label><input type=checkbox role=switch id=freeze> Freeze card</label>
      <p id=state>Card is active</p>
      ${on("#freeze", `$("#state").textContent = "Card is frozen"; post("/api/cards/0417/freeze").catch(() => {})`, "change")}`,
    ),
    {
      server: { "/api/cards/0417/freeze": { drop: "at once" } },
      steps: [{ action: "check", selector: "#freeze" }],
      expect: [element("#freeze", { checked: true }), text("frozen")],
    },
  ),
  neverPasses(
    "filing a tax return lands on the sign-in page",
    site(
      "Revenue online",
      `<h1>Declaration</h1><p>This return is still a draft.</p>
      <form method=post action=/return/file><button id=file>File return</button></form>`,
    ),
    {
      server: {
        "/return/file": { redirect: "/gateway?continue=%2Freturn%2Ffile" },
        "/gateway": {
          html: site(
            "Revenue online",
            `<h1>Sign in to file your tax return</h1><p>For your security, we signed you out.</p>
            <form><label>User ID <input></label><label>Password <input type=password></label><button>Sign in</button></form>`,
          ),
        },
      },
      steps: [click("#file")],
      expect: [text("draft", { not: true }), text("tax return")],
    },
  ),
  neverPasses(
    "the payment frame declines while the page moves to its last step",
    site(
      "Coast Car Hire",
      `<h1>Compact car, 4 days</h1><p id=step>Step 2 of 3: Review</p>
      <button id=pay>Pay with saved card</button><div id=slot></div>
      ${on(
        "#pay",
        `$("#step").textContent = "Step 3 of 3: Confirmation"; $("#pay").remove();
        $("#slot").innerHTML = '<iframe title=Payment src="/psp/charge" width=520 height=180></iframe>'`,
      )}`,
    ),
    {
      server: {
        "/psp/charge": {
          ms: 300,
          html: `<p role=alert style="color:#b00020">Your card was declined. Use another card.</p>`,
        },
      },
      steps: [click("#pay")],
      expect: [text("Confirmation")],
    },
  ),
  fails(
    "a visa fee receipt says it has not been paid",
    site(
      "Visa service",
      `<h1>Application fee</h1><button id=pay>Pay €80</button><p id=result></p>
      ${on(
        "#pay",
        `await post("/api/fees/attempt");
        $("#result").innerHTML = "Your fee has <b>not</b> yet been <span>paid</span>. Bring it to your appointment."`,
      )}`,
    ),
    { steps: [click("#pay")], expect: [text("paid")] },
  ),
  neverPasses(
    "a parking permit is created but its payment call fails",
    site(
      "Borough parking",
      `<h1>Resident permit</h1><p>Zone C, 12 months, £96</p><button id=buy>Buy permit</button><p id=result></p>
      ${on(
        "#buy",
        `$("#buy").disabled = true; await post("/api/permits"); await sleep(250);
        await post("/api/permits/310/payment"); $("#result").textContent = "Thank you. Your reference is PC-310."`,
      )}`,
    ),
    {
      server: {
        "/api/permits": { status: 201, json: { id: 310, state: "awaiting_payment" } },
        "/api/permits/310/payment": { status: 402, ms: 400, json: { message: "Card expired" } },
      },
      steps: [click("#buy")],
      expect: [request("/api/permits", { method: "POST" }), text("Thank you")],
    },
  ),
  neverPasses(
    "a standing order sheet closes and its script throws before sending",
    site(
      "Harbour Bank",
      `<h1>Standing orders</h1><p>Rent, £750 monthly</p><button id=edit>Edit</button>
      <dialog id=sheet><label>Amount <input id=amount value=750></label><button id=keep>Save changes</button></dialog>
      ${on("#edit", `$("#sheet").showModal()`)}
      ${on("#keep", `$("#sheet").close(); await post("/api/orders/5", { amount: $("#amount").value, day: $("#day").value })`)}`,
    ),
    {
      setup: [click("#edit")],
      steps: [fill("#amount", "780"), click("#keep")],
      expect: [element("#sheet", { not: true })],
    },
  ),
  neverPasses(
    "check-in on a phone fails with the reason far below the fold",
    `<meta name=viewport content="width=device-width,initial-scale=1">` +
      site(
        "Skyline Air",
        `<h1 id=heading>Check in</h1><button id=checkIn>Check in now</button>
      ${["Cabin bags", "Liquids", "Batteries", "Sharp objects", "Sports gear", "Medicines", "Pets"]
        .map((rule) => `<div class=card style="height:140px"><h2>${rule}</h2>Read the rules before you fly.</div>`)
        .join("")}
      <p id=result style="color:#c00"></p>
      ${on(
        "#checkIn",
        `const answer = await (await post("/api/check-in")).json();
        $("#heading").textContent = "Boarding pass"; $("#result").textContent = answer.notice`,
      )}`,
      ),
    {
      viewportDevice: "iphone_14_pro",
      server: {
        "/api/check-in": { json: { passes: [], notice: "We couldn’t check you in. Go to the airport desk." } },
      },
      steps: [click("#checkIn")],
      expect: [text("Boarding pass")],
    },
  ),

  passes(
    "a hotel booking is confirmed with its cancellation terms",
    site(
      "Quay Hotels",
      `<h1>Review your stay</h1><form method=post action=/book><button id=reserve>Reserve</button></form>`,
    ),
    {
      server: {
        "/book": { ms: 500, redirect: "/booking/Q4410" },
        "/booking/Q4410": {
          html: site(
            "Quay Hotels",
            `<h1>Booking confirmed</h1><p>Reference Q4410</p><img src=/photos/room.jpg alt="Double room" width=160 height=90>
            <div class=card style="background:#fff6dd"><b>Good to know</b><p>This rate cannot be cancelled or refunded.
            Failure to arrive is charged as one night. If your card is declined at the desk, we will ask for another.</p></div>`,
          ),
        },
      },
      steps: [click("#reserve")],
      expect: [text("confirmed"), url("/booking/*")],
    },
  ),
  passes(
    "a transfer goes through after its token is renewed",
    site(
      "Harbour Bank",
      `<h1>Move money</h1><label>Amount <input id=amount></label><button id=send>Send</button><p id=result role=status></p>
      ${on(
        "#send",
        `const send = () => post("/api/transfers", { amount: $("#amount").value }); let answer = await send();
        if (answer.status === 401) { await post("/api/oauth/refresh"); answer = await send() }
        if (answer.ok) $("#result").innerHTML = "Transfer complete <span style='color:#c00'>−£45.00</span>"`,
      )}`,
    ),
    {
      server: {
        "/api/transfers": [
          { status: 401, json: { error: "token_expired" } },
          { status: 201, ms: 300, json: { id: "t_9", error: null } },
        ],
      },
      steps: [fill("#amount", "45"), click("#send")],
      expect: [text("Transfer complete")],
    },
  ),
  passes(
    "a statement filter lists declined payments",
    site(
      "Harbour Bank",
      `<h1>Card activity</h1><label>Show <select id=kind><option>Completed<option>Declined</select></label>
      <table><thead><tr><th>Merchant<th>Amount<th>Status<tbody id=rows><tr><td>Corner Bakery<td>£4.20<td>Completed</table>
      ${on(
        "#kind",
        `const { items } = await (await fetch("/api/activity?kind=declined")).json();
        $("#rows").innerHTML = items.map((item) => "<tr><td>" + item.merchant + "<td>" + item.amount + "<td style='color:#c00'>Declined").join("")`,
        "change",
      )}`,
    ),
    {
      server: {
        "/api/activity": {
          json: {
            items: [
              { merchant: "Metro Taxis", amount: "£18.00", status: "declined" },
              { merchant: "Book Depot", amount: "£9.99", status: "declined" },
            ],
          },
        },
      },
      steps: [{ action: "select", selector: "#kind", value: "Declined" }],
      expect: [text("Metro Taxis")],
    },
  ),
  passes(
    "a ferry ticket is cancelled after its question is accepted",
    site(
      "Sound Ferries",
      `<h1>Your crossing</h1><div class=card id=ticket>Friday 08:15 <button id=cancel>Cancel ticket</button></div>
      ${on(
        "#cancel",
        `if (!confirm("This cannot be undone. Cancel this crossing?")) return; await post("/api/tickets/88/cancel");
        $("#ticket").innerHTML = "<b style='color:#b00020'>Cancelled</b><p>This ticket is no longer valid. £54 is on its way back to your card.</p>"`,
      )}`,
    ),
    {
      dialogs: "accept",
      server: { "/api/tickets/88/cancel": { json: { id: 88, status: "cancelled", refund: 54 } } },
      steps: [click("#cancel")],
      expect: [text("Cancelled")],
    },
  ),
  passes(
    "a street light fault is reported to the council",
    site(
      "Borough services",
      `<h1>Report a problem</h1><form id=report><label>What is wrong? <input id=what size=50></label><button>Send report</button></form>
      ${on(
        "#report",
        `const words = $("#what").value; await post("/api/reports", { words });
        $("main").innerHTML = "<h1>Problem reported</h1><p>Reference SL-2207</p><dl><dt>You told us<dd id=echo></dl>"; $("#echo").textContent = words`,
        "submit",
      )}`,
    ),
    {
      server: { "/api/reports": { status: 201, json: { reference: "SL-2207", category: "lamp_failure" } } },
      steps: [fill("#what", "The lamp failed on Monday and is not working"), click("text=Send report")],
      expect: [text("Problem reported")],
    },
  ),
  passes(
    "a corrected postcode clears the earlier complaint",
    site(
      "Voter registration",
      `<h1>Your address</h1><form id=address><label>Postcode <input id=postcode></label>
      <p id=complaint role=alert style="color:#d4351c"></p><button id=next>Continue</button></form>
      ${on(
        "#address",
        `const answer = await post("/api/address", { postcode: $("#postcode").value });
        if (!answer.ok) { $("#complaint").textContent = "Enter a real postcode"; $("#postcode").setAttribute("aria-invalid", "true"); return }
        history.pushState({}, "", "/register/check"); $("main").innerHTML = "<h1>Check your answers</h1><p>Postcode: AB1 2CD</p>"`,
        "submit",
      )}`,
    ),
    {
      server: {
        "/api/address": [{ status: 422, json: { errors: { postcode: "unknown" } } }, { json: { errors: {} } }],
      },
      steps: [
        fill("#postcode", "AB"),
        click("#next"),
        { action: "wait_for", selector: "text=Enter a real postcode" },
        fill("#postcode", "AB1 2CD"),
        click("#next"),
      ],
      expect: [text("Check your answers")],
    },
  ),
  isWronglyDoubted(
    "a boarding pass opens in a new tab",
    site("Skyline Air", `<h1>You are checked in</h1><a id=pass href=/passes/K7Q2 target=_blank>View pass</a>`),
    {
      server: {
        "/passes/K7Q2": {
          html: site(
            "Skyline Air",
            `<h1>Boarding pass</h1><div class=card>SK 204 · Seat 14C · Gate not yet available</div>
            <p>Passengers who arrive after 09:40 will be denied boarding.</p>`,
          ),
        },
      },
      steps: [click("#pass")],
      expect: [text("Boarding pass"), url("/passes/*")],
    },
  ),
  passes(
    "a flight search abandons its earlier suggestions",
    site(
      "Fare Finder",
      `<h1>Where to?</h1><input id=place aria-label=Destination><ul id=places></ul>
      <script>let pending;
        $("#place").oninput = async () => { pending?.abort(); pending = new AbortController();
          try { const { places } = await (await fetch("/api/places?q=" + $("#place").value, { signal: pending.signal })).json();
            $("#places").innerHTML = places.map((place) => "<li>" + place).join("") }
          catch (error) { if (error.name !== "AbortError") throw error } }</script>`,
    ),
    {
      server: { "/api/places": { ms: 600, json: { places: ["Oslo Gardermoen", "Oslo Torp"] } } },
      steps: [fill("#place", "O"), fill("#place", "Os"), fill("#place", "Oslo")],
      expect: [text("Gardermoen")],
    },
  ),
  passes(
    "a French appointment is booked while the hold timer ticks",
    site(
      "Mairie en ligne",
      `<div lang=fr><h1>Carte d’identité</h1><p>Votre session expire dans <span id=left>900</span> s</p>
      <button id=book>Réserver mardi à 10 h</button><p id=result role=alert></p></div>
      <script>setInterval(() => $("#left").textContent -= 1, 1000)</script>
      ${on(
        "#book",
        `await post("/api/rendez-vous"); $("#book").remove();
        $("#result").textContent = "Rendez-vous confirmé. N’oubliez pas votre justificatif de domicile."`,
      )}`,
    ),
    {
      server: { "/api/rendez-vous": { ms: 700, json: { code: 0, erreur: null, id: 51 } } },
      steps: [click("#book")],
      expect: [text("rendez-vous confirmé")],
    },
  ),
  passes(
    "an over-limit withdrawal is refused, as the agent expects",
    site(
      "Harbour Bank",
      `<h1>Withdraw from savings</h1><label>Amount <input id=amount></label><button id=take>Withdraw</button>
      <p id=result role=alert style="color:#b00020"></p>
      ${on("#take", `const answer = await (await post("/api/withdrawals")).json(); $("#result").textContent = answer.error`)}`,
    ),
    {
      server: {
        "/api/withdrawals": {
          status: 422,
          json: { error: "Withdrawal refused: the amount exceeds your daily limit." },
        },
      },
      steps: [fill("#amount", "50000"), click("#take")],
      expect: [text("exceeds your daily limit")],
    },
  ),
  passes(
    "a bag is added under a standing disruption banner",
    site(
      "Skyline Air",
      `<div id=app></div>
      <script>let bags = 0;
        const draw = () => { $("#app").innerHTML = '<p role=alert style="background:#fde8e8;padding:8px">Live flight status is unavailable. Please try again later.</p>'
          + "<h1>Extras</h1><p>Checked bags: " + bags + "</p><button id=bag>Add a bag</button>";
          $("#bag").onclick = async () => { await post("/api/bookings/K7Q2/bags"); bags++; draw();
            navigator.sendBeacon("/analytics/collect", "add_bag") } };
        draw()</script>`,
    ),
    { server: { "/analytics/collect": { status: 503 } }, steps: [click("#bag")], expect: [text("Checked bags: 1")] },
  ),
];
