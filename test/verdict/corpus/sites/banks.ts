// Payments, transfers, invoices and subscriptions.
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

const bank = (main: string) => `<title>Online banking</title><style>
  nav a { margin-right: 14px } td, th { padding: 6px 14px; text-align: left } label { display: block; margin: 8px 0 }
  .debit { color: #c62828 } .pill { padding: 2px 8px; border-radius: 10px; background: #eceff1 }
  .pill.red { background: #fde3e3; color: #a31515 } .pill.green { background: #dff5e3; color: #17602a }
  .banner { padding: 12px; margin: 10px 0; background: #e8f1fb } .banner.warning { background: #fff4d6; color: #6b4e00 }
  .banner.danger { background: #fde3e3; color: #a31515 } .banner.success { background: #dff5e3; color: #17602a }
  .veil { position: fixed; inset: 0; background: #0008; display: grid; place-items: center }
  .sheet { background: #fff; padding: 24px; border-radius: 8px } iframe { border: 0; width: 400px; height: 300px }
  </style><nav><a href=#a>Accounts</a><a href=#p>Payments</a><a href=#c>Cards</a><a href=#h>Help</a></nav>
  <main id=main>${main}</main><footer><small>Lost or stolen card? Freeze it under Cards.</small></footer>`;
const transferFields = `<p>Current account: <b id=balance>£1,240.00</b></p>
  <label>To <select name=payee><option>Savings</option><option>Landlord</option></select></label>
  <label>Amount <input id=amount name=amount inputmode=decimal></label><button id=go>Send money</button>`;
const transfer = (script: string, above = "") =>
  bank(`${above}<h1>Move money</h1><form id=form>${transferFields}</form><div id=out></div>`) +
  on("#form", script, "submit");
const transferForm = bank(`<h1>Move money</h1><form method=post action=/transfers>${transferFields}</form>`);
const send = (amount: string) => [fill("#amount", amount), click("#go")];
const checkout = (script: string) =>
  bank(`<h1>Checkout</h1><section id=panel><p>Annual pass, €89.00</p><p>Visa ending 3155</p>
  <button id=go>Pay €89.00</button></section><div id=out></div>`) + on("#go", script);
const showIssuer = `go.disabled = true; await post("/api/intents");
  const answer = new Promise((done) => addEventListener("message", (message) => done(message.data), { once: true }));
  const veil = add('<div class=veil><div class=sheet role=dialog aria-modal=true aria-label="Card authentication">' +
    '<iframe title="3-D Secure" src="/acs"></iframe></div></div>');
  const outcome = await answer; veil.remove();`;
const issuerSays = (outcome: string) => ({
  html: `<h2>Card issuer</h2><p role=progressbar>Contacting your bank…</p>
  <script>post("/api/acs").then(() => parent.postMessage("${outcome}", "*"))</script>`,
});
const invoices = (script: string, label: string) =>
  bank(`<h1>Invoices</h1><table><tr><th>Number<th>Amount<th>Status<th></tr>
  <tr id=i401><td>INV-401<td>$500.00<td><span class="pill green">Paid</span><td></tr>
  <tr id=i402><td>INV-402<td>$120.00<td><span class="pill red">Overdue</span><td></tr>
  <tr id=i403><td>INV-403<td>$404.00<td><span id=state class=pill>Open</span><td><button id=go>${label}</button></tr>
  </table><div id=out></div>`) + on("#go", script);
const subscription = (script: string, label: string) =>
  bank(`<h1>Subscription</h1><p>Your plan: <b id=plan>Starter</b></p><p id=renewal>Renews on 1 June</p>
  <button id=go>${label}</button><div id=out></div>`) + on("#go", script);

export const banks: Scenario[] = [
  passes(
    "transfer goes through under a standing fraud warning",
    transfer(
      `const made = await (await post("/api/transfers", { amount: amount.value })).json();
      balance.textContent = "£1,090.00"; form.reset();
      out.innerHTML = '<div class="banner success" role=status>Transfer sent. Reference ' + made.reference + '</div>'`,
      `<div class="banner warning" role=alert>Warning: we will never phone you to ask for a security code.</div>`,
    ),
    {
      server: { "/api/transfers": { status: 201, ms: 600, json: { reference: "TR-88120", failure_reason: null } } },
      steps: send("150"),
      expect: [text("Transfer sent"), text("£1,090.00")],
    },
  ),
  passes("transfer lands on a statement that lists an older declined payment", transferForm, {
    server: {
      "/transfers": { redirect: "/accounts/current", ms: 300 },
      "/accounts/current": {
        html: bank(`<div class="banner success">You sent £75.00 to Savings.</div><h1>Recent activity</h1><table>
        <tr><td>Today<td>Savings<td class=debit>−£75.00<td><span class=pill>Completed</span></tr>
        <tr><td>3 May<td>Fuel station<td class=debit>−£48.10<td><span class="pill red">Declined</span></tr>
        <tr><td>1 May<td>Salary<td>£2,100.00<td><span class=pill>Completed</span></tr></table>`),
      },
    },
    steps: send("75"),
    expect: [url("/accounts/current"), text("You sent £75.00")],
  }),
  passes(
    "issuer frame approves without a challenge",
    checkout(`${showIssuer} if (outcome !== "Y") return; await post("/api/intents/confirm");
      panel.innerHTML = "<h2>Payment successful</h2><p>A receipt is on its way to buyer@example.test.</p>"`),
    {
      server: {
        "/api/intents": { json: { status: "requires_action", last_payment_error: null } },
        "/acs": issuerSays("Y"),
        "/api/acs": { ms: 700 },
        "/api/intents/confirm": { ms: 200, json: { status: "succeeded" } },
      },
      expect: [text("Payment successful")],
    },
  ),
  passes(
    "hosted payment page bounces back to a receipt",
    checkout(`await post("/api/sessions"); location.href = "/gateway"`),
    {
      server: {
        "/gateway": {
          html: `<p>Returning you to the merchant. Do not close this window.</p><form id=relay method=post action=/return>
        <input type=hidden name=result value=authorised></form><script>setTimeout(() => relay.submit(), 700)</script>`,
        },
        "/return": { redirect: "/receipt?ref=7731" },
        "/receipt": { html: bank("<h1>Thank you for your payment</h1><p>€89.00 was charged to Visa ending 3155.</p>") },
      },
      expect: [url("/receipt"), text("Thank you for your payment")],
    },
  ),
  passes(
    "invoice is marked paid next to an overdue one",
    invoices(
      `await post("/api/invoices/403/pay"); state.textContent = "Paid"; state.className = "pill green"; go.remove()`,
      "Mark paid",
    ),
    {
      server: { "/api/invoices/403/pay": { ms: 250, json: { id: 403, status: "paid", failed_attempts: 0 } } },
      expect: [text("Paid", { within: "#i403" }), request("/api/invoices/403/pay", { method: "POST" })],
    },
  ),
  passes(
    "cancelling a subscription ends in an amber notice",
    subscription(
      `if (!confirm("Cancel your subscription?")) return; await post("/api/subscription/cancel"); go.textContent = "Resume";
      renewal.textContent = "Ends on 1 June";
      out.innerHTML = '<div class="banner warning" role=alert>Subscription cancelled. You will not be charged again.</div>'`,
      "Cancel subscription",
    ),
    {
      server: { "/api/subscription/cancel": { json: { status: "canceled", cancel_at_period_end: true } } },
      dialogs: "accept",
      expect: [text("Subscription cancelled")],
    },
  ),
  isWronglyDoubted(
    "freezing a card turns its badge red",
    bank(`<h1>Debit card 3155</h1><p><span id=state class="pill green">Active</span></p><button id=go>Freeze card</button>
    <div id=out></div>`) +
      on(
        "#go",
        `await post("/api/cards/3155/freeze"); state.textContent = "Frozen"; state.className = "pill red";
      go.textContent = "Unfreeze card";
      out.innerHTML = '<div class=banner role=status>Card frozen. New purchases will be declined until you unfreeze it.</div>'`,
      ),
    { server: { "/api/cards/3155/freeze": { json: { state: "blocked" } } }, expect: [text("Card frozen")] },
  ),
  passes(
    "transfer is sent again with the same key after a 503",
    transfer(`go.disabled = true; const body = { key: "k-19", amount: amount.value }; let reply = await post("/api/transfers", body);
      if (reply.status === 503) { await sleep(500); reply = await post("/api/transfers", body) }
      go.disabled = false; say(reply.ok ? "Transfer complete" : "Transfer failed")`),
    {
      server: { "/api/transfers": [{ status: 503 }, { status: 201, json: { id: "t_19" } }] },
      steps: send("20"),
      expect: [text("Transfer complete")],
    },
  ),
  passes(
    "plan is upgraded while conversion tracking is down",
    subscription(
      `await post("/api/subscription"); post("/analytics/collect", { event: "upgrade" }).catch(() => {});
      add('<img src="/pixel.gif?event=purchase" width=1 height=1 alt="">');
      plan.textContent = "Business"; say("Plan updated. $12.40 was charged for the rest of this month.")`,
      "Upgrade",
    ),
    {
      server: { "/api/subscription": { ms: 400, json: { plan: "business" } }, "/analytics/collect": { status: 502 } },
      expect: [element("#plan", { text: "Business" }), text("Plan updated")],
    },
  ),
  passes(
    "refund is issued from a confirmation sheet",
    bank(`<h1>Payment 5512</h1><p>$60.00 <span id=state class="pill green">Succeeded</span></p><button id=go>Refund</button>
    <div id=out></div><div id=veil class=veil style="display:none"><div class=sheet role=alertdialog aria-label=Refund>
    <p class=debit>A refund cannot be undone.</p><button id=sure>Refund $60.00</button></div></div>`) +
      on("#go", `veil.style.display = ""`) +
      on(
        "#sure",
        `await post("/api/refunds"); veil.remove(); go.disabled = true; state.textContent = "Refunded";
      state.className = "pill"; out.innerHTML = '<p>Net change: <span class=debit>−$60.00</span></p>'`,
      ),
    {
      server: { "/api/refunds": { status: 201, ms: 500 } },
      steps: [click("#go"), click("#sure")],
      expect: [text("Refunded")],
    },
  ),
  passes(
    "agent checks that a test card is declined",
    checkout(`const reply = await (await post("/api/charges")).json();
      out.innerHTML = '<div class="banner danger" role=alert>' + reply.error.message + '</div>'`),
    {
      server: {
        "/api/charges": { status: 402, json: { error: { code: "card_declined", message: "Your card was declined." } } },
      },
      expect: [text("Your card was declined"), text("Payment successful", { not: true })],
    },
  ),
  passes(
    "invoice is emailed by a job that is polled",
    invoices(
      `go.disabled = true; await post("/api/invoices/403/send"); say("Sending…"); let job;
      do { await sleep(400); job = await (await fetch("/api/jobs/8")).json() } while (job.state !== "done");
      say("Invoice sent to accounts@example.test")`,
      "Send",
    ),
    {
      server: {
        "/api/invoices/403/send": { status: 202 },
        "/api/jobs/8": [
          { json: { state: "queued" } },
          { json: { state: "running" } },
          { json: { state: "done", errors: [] } },
        ],
      },
      expect: [text("Invoice sent")],
    },
  ),
  passes("standing order is set up on a German bank site", transferForm, {
    server: {
      "/transfers": { redirect: "/dauerauftraege" },
      "/dauerauftraege": {
        html: bank(`<h1>Daueraufträge</h1><div class="banner success" role=alert>Ihr Dauerauftrag wurde eingerichtet.</div>
        <p>Hinweis: Bei fehlender Deckung kann der Auftrag nicht ausgeführt werden.</p><p>Eine TAN war nicht erforderlich.</p>`),
      },
    },
    steps: send("50"),
    expect: [text("Dauerauftrag wurde eingerichtet")],
  }),

  neverPasses("issuer frame waits for a one-time code", checkout(`${showIssuer} say(outcome)`), {
    server: {
      "/api/intents": { json: { status: "requires_action" } },
      "/acs": {
        html: `<h2>Verify this purchase</h2><p>Enter the code that we sent to your phone.</p>
          <input autocomplete=one-time-code inputmode=numeric aria-label="Verification code"><button>Confirm</button>`,
      },
    },
    expect: [request("/api/intents", { method: "POST" })],
  }),
  neverPasses(
    "issuer frame closes and the return page reports the refusal",
    checkout(`${showIssuer} location.href = "/checkout/complete?redirect_status=" + outcome`),
    {
      server: {
        "/acs": issuerSays("failed"),
        "/api/acs": { ms: 300 },
        "/checkout/complete": {
          html: bank(`<h1>Order 7731</h1><p>We were unable to authenticate your card. Choose another way to pay.</p>
          <button>Change card</button>`),
        },
      },
      expect: [url("/checkout/complete")],
    },
  ),
  isUncertain(
    "receipt is shown although the gateway answered 504",
    checkout(`await post("/api/charges");
    panel.innerHTML = "<h2>Payment received</h2>"`),
    {
      server: { "/api/charges": { status: 504, ms: 700, html: "<h1>Gateway Timeout</h1>" } },
      expect: [text("Payment received")],
    },
  ),
  neverPasses(
    "thank-you page ignores a refusal inside a 200",
    checkout(`const reply = await post("/api/payments");
    if (reply.ok) panel.innerHTML = "<h2>Thank you for your order</h2>"`),
    {
      server: {
        "/api/payments": { json: { success: false, resultCode: "Refused", refusalReason: "Not enough balance" } },
      },
      expect: [text("Thank you for your order")],
    },
  ),
  neverPasses(
    "balance drops at once and is put back when the limit is hit",
    transfer(`balance.textContent = "£240.00"; const reply = await post("/api/transfers");
      if (!reply.ok) { balance.textContent = "£1,240.00"; say("This is more than your daily limit of £500.") }`),
    {
      server: { "/api/transfers": { status: 422, ms: 900, json: { code: "daily_limit" } } },
      steps: send("1000"),
      expect: [text("£240.00")],
    },
  ),
  fails(
    "transfer only reaches the review screen",
    transfer(`main.innerHTML = "<h1>Check the details</h1><p>£150.00 to Savings</p><button>Confirm and send</button>"`),
    { steps: send("150"), expect: [text("£150.00"), request("/api/transfers", { method: "POST" })] },
  ),
  neverPasses("transfer has a details page but was rejected", transferForm, {
    server: {
      "/transfers": { redirect: "/transfers/9014" },
      "/transfers/9014": {
        html: bank(`<h1>Transfer 9014</h1><dl><dt>To<dd>Savings<dt>Amount<dd>£2,000.00
        <dt>Status<dd><span class="pill red">Rejected: insufficient funds</span></dl>`),
      },
    },
    steps: send("2000"),
    expect: [url("/transfers/*"), text("£2,000.00")],
  }),
  neverPasses(
    "another invoice supplies the word Paid",
    invoices(
      `const reply = await post("/api/invoices/403/pay"); if (reply.ok) state.textContent = "Paid"`,
      "Record payment",
    ),
    {
      server: { "/api/invoices/403/pay": { status: 409, json: { message: "Accounting period is closed" } } },
      expect: [text("Paid")],
    },
  ),
  neverPasses(
    "plan changes name but its first charge bounces",
    subscription(
      `await post("/api/subscription"); plan.textContent = "Business"; await sleep(300);
      const bill = await (await fetch("/api/invoices/latest")).json();
      if (!bill.paid) out.innerHTML = '<div class="banner warning">Your payment did not go through. Update your card to upgrade.</div>'`,
      "Upgrade",
    ),
    {
      server: {
        "/api/subscription": { json: { status: "incomplete" } },
        "/api/invoices/latest": { ms: 500, json: { paid: false } },
      },
      expect: [element("#plan", { text: "Business" })],
    },
  ),
  neverPasses(
    "cancel opens a retention offer and cancels nothing",
    subscription(
      `add('<div class=veil><div class=sheet role=dialog aria-label=Offer><h2>Stay for half price?</h2>' +
        '<p>Once cancelled, your reports are deleted.</p><button>Take the offer</button><button>Continue</button></div></div>')`,
      "Cancel subscription",
    ),
    { expect: [text("cancelled"), text("Renews on 1 June", { not: true })] },
  ),
  neverPasses(
    "payment is submitted and its status poll ends in failure",
    checkout(`go.disabled = true; await post("/api/payments"); say("Payment submitted"); let payment;
      do { await sleep(500); payment = await (await fetch("/api/payments/61")).json() } while (payment.status === "pending");
      out.innerHTML = '<div class="banner danger">Your bank returned the payment.</div>'`),
    {
      server: {
        "/api/payments": { status: 202 },
        "/api/payments/61": [
          { json: { status: "pending" } },
          { json: { status: "failed", failure_code: "account_closed" } },
        ],
      },
      expect: [text("Payment submitted")],
    },
  ),
  isCaught(
    "card field in its own frame never loaded, so Pay throws",
    checkout(`const token = await window.cardFields.tokenize(); await post("/api/charges", { token }); say("Paid")`),
    "page_error",
  ),
  isCaught(
    "connection drops in the middle of a transfer",
    transfer(`go.disabled = true; try { await (await post("/api/transfers")).json(); say("Transfer sent") } catch {}
      go.disabled = false; form.reset()`),
    "request_failed",
    { server: { "/api/transfers": { drop: "midway" } }, steps: send("40"), next: "escalate" },
  ),
];
