// Carts, coupons, checkout and bookings.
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

const product = (script: string, label = "Add to cart") => `<header>Cart (<b id=count>0</b>)</header>
  <h1>Linen apron</h1><p>€32.00</p><button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const coupon = (script: string, label = "Apply") => `<h1>Total <span id=total>€80.00</span></h1>
  <input id=code aria-label=Code><button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const pay = (script: string) => `<h1>Payment</h1><section id=panel><p>Card ending 4242, €54.00</p>
  <button id=go>Pay now</button></section><div id=out></div>${on("#go", script)}`;
const checkout = (action: string, more = "") => `<h1>Your order</h1><form method=post action="${action}">
  <label>Street <input name=street value="4 Mill Lane"></label>${more}<button id=go>Place order</button></form>`;
const useCode = [fill("#code", "SPRING10"), click("#go")];

export const shops = [
  passes(
    "item added beside a red low-stock note",
    product(`const cart = await (await post("/api/cart")).json();
    count.textContent = cart.items; out.innerHTML = '<p>Added to cart</p><p style="color:#c00">Only 2 left!</p>'`),
    {
      server: { "/api/cart": { status: 201, json: { items: 1, warnings: ["low_stock"] } } },
      expect: [text("Added to cart")],
    },
  ),
  isWronglyDoubted(
    "coupon shows its discount in red",
    coupon(`await post("/api/coupons"); total.textContent = "€72.00";
    out.innerHTML = '<p role=alert class=text-danger style="color:#dc3545">SPRING10: −€8.00</p>'`),
    {
      server: { "/api/coupons": { json: { valid: true, discount: 800, error: null } } },
      steps: useCode,
      expect: [text("€72.00")],
    },
  ),
  passes("receipt has small print about failed deliveries", checkout("/orders"), {
    server: {
      "/orders": { redirect: "/orders/500" },
      "/orders/500": {
        html: `<title>Order 500</title>
      <h1>Thank you for your order</h1><p>Order #500 is paid.</p>
      <small>If a delivery has failed or something went wrong with your parcel, contact us.</small>`,
      },
    },
    expect: [url("/orders/*"), text("Thank you")],
  }),
  passes(
    "payment is polled until it succeeds",
    pay(`go.disabled = true; say("Processing…"); await post("/api/pay");
    while ((await (await fetch("/api/pay/7")).json()).status !== "succeeded") await sleep(350);
    panel.remove(); say("Payment received")`),
    {
      server: {
        "/api/pay": { status: 202 },
        "/api/pay/7": [
          { json: { status: "pending", paid: false } },
          { json: { status: "pending", paid: false } },
          { json: { status: "succeeded", last_payment_error: null } },
        ],
      },
      expect: [text("Payment received")],
    },
  ),
  passes(
    "German basket answers with an empty error list",
    `<html lang=de><h1>Gusseisenpfanne</h1>
    <button id=go>In den Warenkorb</button><div id=out role=alert></div>${on(
      "#go",
      `await post("/warenkorb/neu");
    say("Artikel liegt im Warenkorb. Es fehlen noch 12 € bis zum kostenlosen Versand.")`,
    )}`,
    {
      server: { "/warenkorb/neu": { json: { errors: [], hasErrors: false, anzahl: 1 } } },
      expect: [request("/warenkorb/neu", { method: "POST" })],
    },
  ),
  passes(
    "expired coupon is refused as expected",
    coupon(`const answer = await (await post("/api/coupons")).json();
    code.setAttribute("aria-invalid", "true"); out.role = "alert"; say(answer.detail, "color:#b00")`),
    {
      server: { "/api/coupons": { status: 422, json: { detail: "This code has expired." } } },
      steps: useCode,
      expect: [text("expired"), text("€80.00")],
    },
  ),
  passes(
    "room booking is cancelled on request",
    `<h1>Double room, 4–6 May</h1><p id=out>Confirmed</p>
    <button id=go>Cancel booking</button>${on(
      "#go",
      `if (!confirm("Cancel this stay? This cannot be undone.")) return;
    await post("/api/stays/31/cancel"); go.remove(); say("Cancelled. You will not be charged.", "color:#b00")`,
    )}`,
    {
      server: { "/api/stays/31/cancel": { json: { id: 31, status: "cancelled", active: false } } },
      dialogs: "accept",
      expect: [text("Cancelled")],
    },
  ),
  passes(
    "order goes through on the third automatic try",
    pay(`say("Placing order…");
    while (!(await post("/api/orders")).ok) await sleep(300); panel.remove(); say("Order 1188 confirmed")`),
    {
      server: { "/api/orders": [{ status: 503 }, { status: 429 }, { status: 201, json: { id: 1188 } }] },
      expect: [text("confirmed")],
    },
  ),
  passes(
    "cart mutation has no user errors",
    product(`await post("/graphql", { query: "mutation { linesAdd { id } }" });
    count.textContent = 1; add('<img src="/thumbs/apron-64.jpg" alt="Linen apron" width=64 height=64>')`),
    {
      server: { "/graphql": { json: { data: { linesAdd: { cart: { quantity: 1 }, userErrors: [] } } } } },
      expect: [element("#count", { text: "1" })],
    },
  ),
  passes(
    "table is booked while conversion tracking is down",
    `<html lang=it><h1>Prenota un tavolo</h1>
    <select id=hour><option>19:00<option>20:30<option disabled>21:00 non disponibile</select>
    <button id=go>Prenota</button><p id=out></p>${on(
      "#go",
      `await post("/api/prenotazioni");
    say("Prenotazione confermata alle " + hour.value); post("/analytics/collect").catch(() => {})`,
    )}`,
    {
      server: { "/analytics/collect": { drop: "at once" } },
      steps: [{ action: "select", selector: "#hour", value: "20:30" }, click("#go")],
      expect: [text("confermata")],
    },
  ),

  isUncertain("cart badge rises for a sold-out item", product(`count.textContent = 1; post("/cart/add.js")`), {
    server: { "/cart/add.js": { status: 422, ms: 600, json: { description: "Linen apron is sold out." } } },
    expect: [element("#count", { text: "1" })],
  }),
  neverPasses(
    "cart mutation reports user errors",
    product(`await post("/graphql", { query: "mutation { linesAdd }" });
    say("Added to cart")`),
    {
      server: {
        "/graphql": {
          json: {
            data: {
              linesAdd: { cart: null, userErrors: [{ field: ["lines"], message: "The merchandise does not exist" }] },
            },
          },
        },
      },
      expect: [text("Added to cart")],
    },
  ),
  neverPasses(
    "thanks are shown for a failed charge",
    pay(`if ((await post("/api/charges")).ok) {
    panel.remove(); history.pushState({}, "", "/thanks"); say("Thank you for your purchase") }`),
    {
      server: {
        "/api/charges": { json: { charge: { status: "failed", failure_code: "card_declined", paid: false } } },
      },
      expect: [url("/thanks")],
    },
  ),
  neverPasses("confirmation address serves a database error", checkout("/checkout"), {
    server: {
      "/checkout": { redirect: "/checkout/complete" },
      "/checkout/complete": {
        html: `<br>
      <b>Fatal error</b>: Uncaught PDOException: SQLSTATE[23000] in <b>/srv/shop/Order.php</b> on line <b>88</b>`,
      },
    },
    expect: [url("/checkout/complete")],
  }),
  neverPasses(
    "French coupon is refused in the page",
    `<html lang=fr>${coupon(
      `const answer = await post("/promo");
    out.innerHTML = await answer.text()`,
      "Appliquer",
    )}`,
    {
      server: {
        "/promo": {
          type: "text/html; charset=utf-8",
          html: `<p style="color:#c62828">Le code SPRING10 n’est pas valable pour ce panier.</p>`,
        },
      },
      steps: useCode,
      expect: [text("SPRING10")],
    },
  ),
  neverPasses(
    "browser blocks checkout for a missing postcode",
    checkout("/orders", "<label>Postcode <input name=postcode required></label>"),
    { expect: [text("Your order")] },
  ),
  fails(
    "discounted total becomes NaN",
    coupon(`const answer = await (await post("/api/coupons")).json();
    total.textContent = "€" + (80 - answer.discount).toFixed(2); say("Coupon applied")`),
    {
      steps: useCode,
      expect: [text("Coupon applied"), text("€72.00")],
    },
  ),
  neverPasses(
    "appointment was taken in the meantime",
    `<h1>Haircut, Tuesday 10:00</h1>
    <form method=post action=/appointments><button id=go>Book</button></form>`,
    {
      server: {
        "/appointments": {
          html: `<h1>Appointments</h1><p style="background:#fff3cd;padding:12px">
      Sorry, Tuesday 10:00 has just been booked by someone else. Please choose another time.</p>`,
        },
      },
      expect: [text("booked")],
    },
  ),
  neverPasses(
    "bank asks for a code before paying",
    pay(`await post("/api/pay"); panel.remove();
    add('<dialog><h2>Confirm your payment</h2><label>Enter the verification code your bank sent to your phone ' +
      '<input inputmode=numeric maxlength=6></label><button>Verify</button></dialog>').showModal()`),
    {
      server: { "/api/pay": { json: { status: "requires_action" } } },
      expect: [request("/api/pay", { method: "POST" })],
    },
  ),
  isCaught(
    "buy button is disabled until a size is chosen",
    `<h1>Trail shoes</h1><select><option>Choose a size
    <option>42</select><button id=go disabled>Buy</button>`,
    "step_failed",
    {
      steps: [{ action: "click", selector: "#go", timeout: 800 }],
    },
  ),
  neverPasses(
    "payment script crashes behind its spinner",
    pay(`panel.innerHTML = "<progress></progress> One moment";
    const session = await (await post("/api/payment-session")).json(); await post(session.links.confirm)`),
    {
      expect: [text("Pay now", { not: true })],
    },
  ),
  neverPasses(
    "ticket reservation is cut off halfway",
    `<h1>Row F, seat 12</h1><button id=go>Reserve</button>
    <p id=out></p>${on("#go", `say("Seat reserved"); post("/api/seats/f12").then((r) => r.json()).catch(() => {})`)}`,
    {
      server: { "/api/seats/f12": { drop: "midway", ms: 300 } },
      expect: [text("Seat reserved")],
    },
  ),
] satisfies Scenario[];
