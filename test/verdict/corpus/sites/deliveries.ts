// Food, parcels, rides and tickets.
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
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const PHONE = { viewportDevice: "iPhone 13" };
const RED = "#e21b2c";
const choose = (selector: string, value: string) => ({ action: "select" as const, selector, value });
const tick = (selector: string) => ({ action: "check" as const, selector });

const app = (
  brand: string,
  title: string,
  body: string,
) => `<meta name=viewport content="width=device-width, initial-scale=1">
  <title>${title}</title><style>header { background: ${brand}; color: #fff; padding: 14px; font-weight: bold }
  button { background: ${brand}; color: #fff; border: 0; border-radius: 22px; padding: 12px 20px; margin: 6px 0 }
  h2, .accent { color: ${brand} } input, select { padding: 8px; max-width: 90% } .muted { color: #707070; font-size: 13px }
  .toast { position: fixed; top: 12px; left: 12px; right: 12px; background: ${brand}; color: #fff; padding: 14px; border-radius: 8px }
  .sheet { position: fixed; bottom: 0; left: 0; right: 0; background: #fff; padding: 24px; box-shadow: 0 -4px 18px #0005 }</style>
  <script>const toast = (words) => { const bar = add("<div class=toast role=alert></div>"); bar.textContent = words;
    setTimeout(() => bar.remove(), 2500) }</script>
  <header>${title}</header><main id=view>${body}</main>`;

const menu = (script: string) =>
  app(
    RED,
    "Pizza and sides",
    `<h2>Margherita</h2><p class=accent>£9.50</p><button id=go>Add to basket</button>
  <p class=muted>Garlic bread: sold out</p><p>Basket: <b id=basket>0 items</b></p>${on("#go", script)}`,
  );

const ride = (script: string) =>
  app(
    "#111",
    "Ride",
    `<p>Central station to the airport</p><p>Standard, €24.80</p><button id=go>Request ride</button>
  <div id=out></div>${on("#go", `go.remove(); ${script}`)}`,
  );

const tracker = (script: string) =>
  app(
    "#c8102e",
    "Track a parcel",
    `<input id=code aria-label="Tracking number"> <button id=go>Track</button><div id=out></div>
  ${on("#go", `const answer = await fetch("/api/track/" + code.value); const parcel = await answer.json(); ${script}`)}`,
  );
const track = [fill("#code", "PX4040"), click("#go")];

const seats = (script: string) =>
  app(
    "#4b2aad",
    "Choose seats",
    `<p>Row F</p><label><input type=checkbox id=seat> F12</label>
  <label><input type=checkbox disabled> F13 (unavailable)</label><br><button id=go>Reserve</button><div id=out></div>
  ${on("#go", script)}`,
  );

const checkout = (action: string) =>
  app(
    RED,
    "Checkout",
    `<p>Noodle box, spring rolls</p><p>Total £18.40</p>
  <form method=post action="${action}"><button id=go>Place order</button></form>`,
  );

export const deliveries: Scenario[] = [
  isWronglyDoubted(
    "pizza is added under a toast in the brand's red",
    menu(`await post("/api/basket"); basket.textContent = "1 item"; toast("Margherita is in your basket")`),
    {
      ...PHONE,
      server: { "/api/basket": { ms: 200, json: { count: 1, unavailableItems: [] } } },
      expect: [text("1 item")],
    },
  ),
  passes("takeaway order is confirmed in red with an allergy notice", checkout("/orders"), {
    ...PHONE,
    server: {
      "/orders": { ms: 700, redirect: "/orders/8812/status" },
      "/orders/8812/status": {
        html: app(
          RED,
          "Order 8812",
          `<h2>Order confirmed</h2><p class=accent>Arriving in 25–35 min</p>
        <p class=muted>We cannot guarantee that dishes are free of nuts.</p><button>Problem with your order?</button>`,
        ),
      },
    },
    expect: [url("/orders/*/status"), text("Order confirmed")],
  }),
  isWronglyDoubted(
    "tracking shows a delivered parcel after one failed attempt",
    tracker(
      `out.innerHTML = "<h2>" + parcel.status + "</h2><ol>" + parcel.events.map((one) => "<li>" + one.text).join("") + "</ol>"`,
    ),
    {
      server: {
        "/api/track/PX4040": {
          ms: 400,
          json: {
            status: "Delivered",
            events: [
              { code: "delivered", text: "Wed 11:02 Left with reception" },
              { code: "failed_attempt", text: "Tue 14:40 Delivery attempt failed, nobody home" },
              { code: "in_transit", text: "Mon 06:15 Arrived at depot" },
            ],
          },
        },
      },
      steps: track,
      expect: [text("Delivered")],
    },
  ),
  passes(
    "driver is found while a map tile is missing",
    ride(`say("Looking for a driver…"); await post("/api/rides"); let trip;
    do { await sleep(500); trip = await (await fetch("/api/rides/5")).json() } while (!trip.car);
    out.innerHTML = '<img src="/tiles/14/8190/5447.png" alt="" width=200 height=120><h2>Your driver is on the way</h2><p>' + trip.car`),
    {
      ...PHONE,
      server: {
        "/api/rides/5": [{ json: { car: null } }, { json: { car: null } }, { json: { car: "Grey hatchback, 4 min" } }],
      },
      expect: [text("Your driver is on the way")],
    },
  ),
  isWronglyDoubted(
    "seat is held under a red countdown",
    seats(`await post("/api/holds"); out.innerHTML = '<p>Seat F12 reserved</p><p role=timer style="color:#d00">Expires in ' +
    '<span id=left>600</span> seconds</p>'; setInterval(() => left.textContent -= 1, 1000)`),
    {
      server: { "/api/holds": { status: 201, json: { seat: "F12", expiresIn: 600 } } },
      steps: [tick("#seat"), click("#go")],
      expect: [text("Seat F12 reserved")],
    },
  ),
  isWronglyDoubted(
    "ride is cancelled from a bottom sheet without a fee",
    app(
      "#111",
      "Your trip",
      `<p>Driver arriving in 6 min</p><button id=go>Cancel ride</button>
    <div id=sheet class=sheet role=dialog hidden><p>Cancel this ride?</p><button id=yes>Yes, cancel</button></div>
    ${on("#go", "sheet.hidden = false")}${on(
      "#yes",
      `await post("/api/rides/5/cancel");
    view.innerHTML = '<h2 style="color:#d11">Ride cancelled</h2><p>Your card was not charged.</p>'`,
    )}`,
    ),
    {
      ...PHONE,
      server: { "/api/rides/5/cancel": { ms: 300, json: { status: "CANCELED", charged: false } } },
      steps: [click("#go"), click("#yes")],
      expect: [text("Ride cancelled")],
    },
  ),
  passes(
    "redelivery is booked and the old missed-delivery banner stays",
    app(
      "#c8102e",
      "Redelivery",
      `<p role=alert class=accent>We were unable to deliver your parcel on Tuesday.</p>
    <select id=day aria-label=Day><option>Thursday<option>Friday</select> <button id=go>Book</button><p id=out></p>
    ${on("#go", `await post("/api/redeliveries", { day: day.value }); say("Redelivery booked for " + day.value)`)}`,
    ),
    { steps: [choose("#day", "Friday"), click("#go")], expect: [text("Redelivery booked for Friday")] },
  ),
  passes(
    "train ticket is issued with a notice of delays",
    app(
      "#d0021b",
      "Rail tickets",
      `<p>Off-peak single, 10:42</p><button id=go>Buy for £14.20</button>
    ${on(
      "#go",
      `go.disabled = true; await post("/api/tickets"); history.pushState({}, "", "/tickets/T-3391");
    view.innerHTML = '<h2>Your ticket is ready</h2><p>Non-refundable. Not valid before 09:30.</p>' +
      '<aside style="background:#fff3cd;padding:10px">Travel update: a signal failure is causing delays of up to 10 minutes.</aside>'`,
    )}`,
    ),
    {
      ...PHONE,
      server: { "/api/tickets": { status: 201, ms: 1200, json: { id: "T-3391", refundable: false } } },
      expect: [url("/tickets/*"), text("Your ticket is ready")],
    },
  ),
  passes(
    "courier is tipped while the crash reporter is throttled",
    app(
      "#00857a",
      "Rate your delivery",
      `<label><input type=radio id=two name=tip> €2</label> <button id=go>Add tip</button>
    ${on(
      "#go",
      `post("/api/41/envelope/?sentry_key=public&sentry_version=7"); await post("/api/orders/19/tip");
    toast("Tip added, thank you")`,
    )}`,
    ),
    {
      ...PHONE,
      server: { "/api/41/envelope/": { status: 429 }, "/api/orders/19/tip": { ms: 250, json: { tip: 200 } } },
      steps: [tick("#two"), click("#go")],
      expect: [text("Tip added")],
    },
  ),
  isWronglyDoubted(
    "last dish is removed and the basket says it is empty",
    app(
      RED,
      "Basket",
      `<p>Falafel wrap <button id=go aria-label="Remove item">Remove</button></p>
    ${on(
      "#go",
      `await fetch("/api/basket/3", { method: "DELETE" });
    view.innerHTML = "<h2>Oh no, your basket is empty</h2><button>Browse restaurants</button>"`,
    )}`,
    ),
    { ...PHONE, server: { "/api/basket/3": { status: 204 } }, expect: [text("Falafel wrap", { not: true })] },
  ),
  passes(
    "fan joins the waiting list for a sold-out show",
    app(
      RED,
      "Saturday late show",
      `<h2>Sold out</h2><input id=email aria-label=Email> <button id=go>Join waiting list</button>
    <p id=out role=status></p>${on(
      "#go",
      `const spot = await (await post("/api/waitlist")).json();
    say("You're on the waiting list at number " + spot.position + ". No tickets are available right now.")`,
    )}`,
    ),
    {
      server: { "/api/waitlist": { json: { position: 404, available: false } } },
      steps: [fill("#email", "fan@example.test"), click("#go")],
      expect: [text("on the waiting list")],
    },
  ),
  isWronglyDoubted(
    "shipping label opens in a new tab",
    app(
      "#5a3a1a",
      "Send a parcel",
      `<p>Small box, 1.2 kg</p>
    <form method=post action="/labels" target=_blank><button id=go>Create label</button></form>`,
    ),
    {
      server: {
        "/labels": { redirect: "/labels/PX5120" },
        "/labels/PX5120": {
          html: `<title>Label PX5120</title><h1>Shipping label</h1><p>PX5120</p><p style="color:red"><b>FRAGILE. DO NOT BEND.</b></p>
          <small>If undeliverable, return to sender.</small>`,
        },
      },
      expect: [url("/labels/*"), text("Shipping label")],
    },
  ),

  neverPasses(
    "basket count rises and a brand-red toast says the kitchen has closed",
    menu(`basket.textContent = "1 item"; const answer = await (await post("/api/basket")).json();
    if (!answer.open) toast("Sorry, this restaurant has stopped taking orders")`),
    { ...PHONE, server: { "/api/basket": { ms: 500, json: { open: false, count: 0 } } }, expect: [text("1 item")] },
  ),
  neverPasses("takeaway order gets its status page with the card declined", checkout("/orders"), {
    ...PHONE,
    server: {
      "/orders": { redirect: "/orders/8813/status" },
      "/orders/8813/status": {
        html: app(
          RED,
          "Order 8813",
          `<h2>Your bank declined the payment</h2><p>Noodle box, spring rolls</p>
        <button>Use another card</button>`,
        ),
      },
    },
    expect: [url("/orders/*/status")],
  }),
  neverPasses(
    "ride is requested and no driver takes it",
    ride(`await post("/api/rides"); out.innerHTML = "<h2>Ride requested</h2><p id=phase>Looking for a driver…</p>"; let trip;
    do { await sleep(600); trip = await (await fetch("/api/rides/6")).json() } while (trip.status === "searching");
    phase.innerHTML = "No drivers are available right now.<br><button>Try again</button>"`),
    {
      ...PHONE,
      server: { "/api/rides/6": [{ json: { status: "searching" } }, { json: { status: "no_drivers" } }] },
      expect: [text("Ride requested")],
      timeoutSec: 5,
    },
  ),
  neverPasses(
    "tracker draws its empty milestones for an unknown parcel",
    tracker(`out.innerHTML = "<h2>Parcel " + code.value + "</h2><ol>" + ["Collected", "In transit", "Delivered"]
    .map((stage) => "<li class=" + (parcel.stage === stage ? "accent" : "muted") + ">" + stage).join("") + "</ol>"`),
    {
      server: { "/api/track/PX4040": { status: 404, json: { error: "unknown tracking number" } } },
      steps: track,
      expect: [text("Parcel PX4040"), text("In transit")],
    },
  ),
  isUncertain(
    "seat looks reserved although another buyer took it",
    seats(`say("Seat F12 reserved"); await post("/api/graphql", { query: "mutation { hold(seat: F12) { id } }" })`),
    {
      server: {
        "/api/graphql": { ms: 400, json: { data: { hold: null }, errors: [{ message: "Seat is already held" }] } },
      },
      steps: [tick("#seat"), click("#go")],
      expect: [text("Seat F12 reserved")],
    },
  ),
  neverPasses(
    "new delivery address is shown above an out-of-area note",
    app(
      RED,
      "Deliver to",
      `<p id=current>1 Depot Road</p><input id=street aria-label=Address> <button id=go>Use this address</button>
    <p id=out></p>${on(
      "#go",
      `current.textContent = street.value; const area = await (await post("/api/address")).json();
    if (!area.serviceable) say("We don't deliver to this address yet. Choose a different one.", "color:${RED}")`,
    )}`,
    ),
    {
      ...PHONE,
      server: { "/api/address": { ms: 350, json: { serviceable: false } } },
      steps: [fill("#street", "90 Quarry Track"), click("#go")],
      expect: [text("90 Quarry Track")],
    },
  ),
  neverPasses(
    "parcel pickup is announced before a slow gateway timeout",
    app(
      "#5a3a1a",
      "Book a pickup",
      `<p>Tomorrow, 12:00 to 16:00</p><button id=go>Book pickup</button>
    ${on("#go", `post("/api/pickups"); view.innerHTML = "<h2>Pickup scheduled</h2><p>Have your parcel ready.</p>"`)}`,
    ),
    {
      server: { "/api/pickups": { status: 504, ms: 2000, html: "<h1>Gateway Time-out</h1>" } },
      expect: [text("Pickup scheduled")],
      timeoutSec: 5,
    },
  ),
  neverPasses(
    "concert checkout is replaced by a robot check",
    app(
      "#4b2aad",
      "Arena tour",
      `<p>2 standing tickets</p>
    <form method=post action="/checkout"><button id=go>Get tickets</button></form>`,
    ),
    {
      server: {
        "/checkout": {
          html: `<title>One more step</title><h1>One more step</h1><p>Confirm that you are human to carry on.</p>
          <label class=captcha><input type=checkbox> I am not a robot</label>`,
        },
      },
      expect: [url("/checkout")],
    },
  ),
  neverPasses(
    "food order cannot be cancelled once it is cooking",
    app(
      RED,
      "Order 8790",
      `<p>Being prepared</p><button id=go>Cancel order</button>
    ${on(
      "#go",
      `const answer = await (await post("/api/orders/8790/cancel")).json(); go.remove();
    add('<div class=sheet role=dialog><h3>Too late to cancel</h3><p>' + answer.note + '</p><button>OK</button></div>')`,
    )}`,
    ),
    {
      ...PHONE,
      server: {
        "/api/orders/8790/cancel": {
          json: { state: "preparing", note: "The kitchen has started, so your order will arrive." },
        },
      },
      expect: [request("/api/orders/8790/cancel", { method: "POST" }), element("#go", { not: true })],
    },
  ),
  neverPasses(
    "coach ticket page renders its heading and crashes on the missing booking",
    app(
      "#0a7d32",
      "Coach",
      `<p>Friday 07:15, one adult</p><button id=go>Confirm booking</button>
    ${on(
      "#go",
      `const answer = await (await post("/api/bookings")).json(); view.innerHTML = "<h2>Your booking</h2><p id=detail></p>";
    detail.textContent = "Reference " + answer.booking.reference`,
    )}`,
    ),
    {
      ...PHONE,
      server: { "/api/bookings": { json: { booking: null, seatsLeft: 0 } } },
      expect: [text("Your booking")],
    },
  ),
  neverPasses(
    "safe place is chosen and an alert says the van has left",
    app(
      "#c8102e",
      "Delivery options",
      `<select id=place aria-label="Safe place"><option>None<option>Porch<option>Shed</select>
    <button id=go>Confirm</button><p id=out></p>${on(
      "#go",
      `say("Safe place: " + place.value);
    const answer = await (await post("/api/safe-place")).json(); if (answer.code !== 0) alert(answer.msg)`,
    )}`,
    ),
    {
      server: {
        "/api/safe-place": { json: { code: 4103, msg: "Changes are not possible once the parcel is on the van." } },
      },
      steps: [choose("#place", "Porch"), click("#go")],
      expect: [text("Safe place: Porch")],
    },
  ),
  fails(
    "order button is under the install-our-app sheet",
    app(
      RED,
      "Checkout",
      `<p>Burrito bowl, £11.00</p><button id=go style="position:fixed;bottom:12px;left:20px">Place order</button>
    <div class=sheet style="height:160px"><h3>It's quicker in the app</h3><button>Install</button> <a href="#">Not now</a></div>
    ${on("#go", `await post("/api/orders"); view.innerHTML = "<h2>Order placed</h2>"`)}`,
    ),
    {
      ...PHONE,
      steps: [{ action: "click", selector: "#go", timeout: 1000 }],
      expect: [text("Order placed")],
      timeoutSec: 3,
    },
  ),
  isCaught(
    "ticket transfer is held back by a malformed address",
    app(
      "#4b2aad",
      "Transfer a ticket",
      `<form method=post action="/transfers">
    <label>Recipient <input id=email name=email type=email required></label> <button id=go>Transfer</button></form>`,
    ),
    "validation_error",
    {
      server: { "/transfers": { html: "<h1>Ticket transferred</h1>" } },
      steps: [fill("#email", "friend.example.test"), click("#go")],
    },
  ),
];
