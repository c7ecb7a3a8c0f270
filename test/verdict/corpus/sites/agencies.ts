// Public services, tax, permits, insurance and utilities.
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

const choose = (selector: string, value: string) => ({ action: "select" as const, selector, value });
const tick = (selector: string) => ({ action: "check" as const, selector });

const portal = (title: string, body: string) => `<title>${title}</title><style>
  header { background: #12344d; color: #fff; padding: 12px } label { display: block; margin: 10px 0 }
  .required { color: #c4161c } .notice { border-left: 6px solid #e0a100; background: #fff7dd; padding: 10px }
  .confirmation { background: #0b6b43; color: #fff; padding: 24px } td, th { padding: 4px 12px; text-align: left }
  footer { margin-top: 40px; color: #555; font-size: 13px }</style>
  <header>Online services</header><main><h1>${title}</h1>${body}</main>
  <footer>Accessibility · Privacy · Report a problem with this page</footer>`;

const legacy = (title: string, body: string) => `<title>${title}</title><table width=760 border=0 cellpadding=6>
  <tr><td colspan=2 bgcolor="#003366"><font color=white size=5>${title}</font></td></tr>
  <tr><td width=140 valign=top bgcolor="#dddddd"><font size=2>Home<br>Forms<br>Fees<br>Contact</font></td>
  <td valign=top>${body}</td></tr></table>`;

const questions = (...labels: string[]) =>
  labels
    .map((label, index) => `<p style="margin:32px 0"><label>${label}<br><input name=q${index} size=40></label></p>`)
    .join("");

const meter = (script: string) =>
  portal(
    "Give a meter reading",
    `<p>Electricity meter E7-20931. Last reading: <b id=last>41870</b> kWh</p>
  <form id=form><label>New reading <input id=reading inputmode=numeric></label><button id=go>Send reading</button></form>
  <div id=out aria-live=polite></div>${on("#form", script, "submit")}`,
  );

const dogLicence = (note = "") =>
  legacy(
    "Dog Licence Renewal",
    `${note}<form method=post action="/cgi-bin/renew"><table>
  <tr><td>Tag no. <font color=red>*</font></td><td><input name=tag></td></tr>
  <tr><td></td><td><input type=submit id=go value="Renew"></td></tr></table></form>`,
  );

export const agencies: Scenario[] = [
  isWronglyDoubted(
    "parking permit is granted with a warning about penalties",
    portal(
      "Apply for a resident parking permit",
      `<form method=post action="/permits/apply">
    <label>Registration <span class=required>*</span> <input id=plate name=plate required></label>
    <label>Zone <select id=zone name=zone><option>A<option>B<option>C</select></label>
    <label><input type=checkbox id=declare required> I live at this address</label><button id=go>Submit application</button></form>`,
    ),
    {
      server: {
        "/permits/apply": { ms: 400, redirect: "/permits/confirmation" },
        "/permits/confirmation": {
          html: portal(
            "Application complete",
            `<div class=confirmation>Your reference is RP-40418</div>
          <p class=notice><b>Warning:</b> failure to display your permit may result in a penalty charge.</p>`,
          ),
        },
      },
      steps: [fill("#plate", "TEST 001"), choose("#zone", "B"), tick("#declare"), click("#go")],
      expect: [url("/permits/confirmation"), text("Application complete")],
    },
  ),
  isWronglyDoubted(
    "tax return is filed and the balance owed is red",
    portal(
      "Review your return",
      `<section id=panel><p>Income 48,200.00. Tax withheld 8,900.00.</p><button id=go>File return</button>
    </section>${on(
      "#go",
      `go.disabled = true; go.textContent = "Filing…";
    const filed = await (await post("/api/returns/2024/file")).json();
    panel.innerHTML = '<h2>Your return has been filed</h2><p>Receipt ' + filed.receipt + '</p>' +
      '<p style="color:#b00020;font-weight:bold">Amount you owe: 312.40</p><p>Validation errors: 0</p>'`,
    )}`,
    ),
    {
      server: {
        "/api/returns/2024/file": {
          ms: 1100,
          json: { receipt: "TR-77120", accepted: true, errorCount: 0, errors: [] },
        },
      },
      expect: [text("Your return has been filed")],
    },
  ),
  passes("dog licence is renewed on an old table site with a missing spacer image", dogLicence(), {
    server: {
      "/cgi-bin/renew": {
        html: legacy(
          "Dog Licence Renewal",
          `<img src="/images/spacer.gif" width=1 height=8 alt="">
        <b>Licence 5521 has been renewed.</b><p><font color=red><b>PLEASE PRINT THIS PAGE. DO NOT PRESS THE BACK BUTTON.</b></font>`,
        ),
      },
    },
    steps: [fill("input[name=tag]", "5521"), click("#go")],
    expect: [text("has been renewed")],
  }),
  passes(
    "German meter reading is stored under an old maintenance notice",
    `<html lang=de><title>Stadtwerke</title><h1>Zählerstand melden</h1>
    <p role=alert style="background:#fde8e8;color:#9b1c1c;padding:8px">Störung: Das Rechnungsarchiv ist derzeit nicht erreichbar.</p>
    <label>Zählerstand <input id=stand></label> <button id=go>Absenden</button><p id=out></p>
    ${on(
      "#go",
      `await post("/api/zaehlerstand", { wert: stand.value }); stand.value = "";
    say("Vielen Dank, Ihr Zählerstand wurde übermittelt.", "color:#176b2c")`,
    )}`,
    {
      server: { "/api/zaehlerstand": { status: 201, ms: 300, json: { gespeichert: true, fehler: [] } } },
      steps: [fill("#stand", "18342"), click("#go")],
      expect: [text("Zählerstand wurde übermittelt")],
    },
  ),
  passes(
    "claim wizard moves on to a step about damage and failure",
    portal(
      "Home insurance claim",
      `<p id=progress>Step 1 of 4</p><form id=form><div id=fields>
    <label>Policy number <input id=policy required></label></div><button id=go>Continue</button></form>
    ${on(
      "#form",
      `await post("/api/claims/draft", { policy: policy.value }); progress.textContent = "Step 2 of 4";
    history.pushState({}, "", "/claim/incident");
    fields.innerHTML = '<h2>What went wrong?</h2><p class=required>* Required</p>' +
      ["Burst pipe", "Boiler failure", "Storm damage"].map((cause) =>
        '<label><input type=radio name=cause required> ' + cause + '</label>').join("")`,
      "submit",
    )}`,
    ),
    { steps: [fill("#policy", "HP-220914"), click("#go")], expect: [text("Step 2 of 4"), url("/claim/incident")] },
  ),
  passes(
    "French address change goes through after the token is refreshed",
    `<html lang=fr><h1>Changement d'adresse</h1><label>Code postal <input id=postal></label> <button id=go>Valider</button><p id=out></p>
    ${on(
      "#go",
      `const store = () => post("/api/usager/adresse", { codePostal: postal.value }); let answer = await store();
    if (answer.status === 401) { await post("/api/jeton"); answer = await store() }
    say(answer.ok ? "Votre nouvelle adresse a bien été enregistrée." : "Une erreur est survenue.")`,
    )}`,
    {
      server: {
        "/api/usager/adresse": [
          { status: 401, json: { error: "token_expired" } },
          { ms: 200, json: { statut: "OK" } },
        ],
      },
      steps: [fill("#postal", "44000"), click("#go")],
      expect: [text("a bien été enregistrée")],
    },
  ),
  passes(
    "street light fault is reported and read back to the resident",
    portal(
      "Report a street light",
      `<section id=panel><label>Describe the fault <textarea id=fault></textarea></label>
    <button id=go>Send report</button></section>${on(
      "#go",
      `const words = fault.value; await post("/api/reports", { words });
    panel.innerHTML = '<h2 class=confirmation>Report received</h2><dl><dt>Reference<dd>SL-503<dt>You told us<dd id=told></dl>';
    told.textContent = words`,
    )}`,
    ),
    {
      server: {
        "/api/reports": { status: 201, json: { reference: "SL-503", category: "lamp_failure", state: "open" } },
      },
      steps: [fill("#fault", "The lamp failed on Monday and is still not working."), click("#go")],
      expect: [text("Report received")],
    },
  ),
  isWronglyDoubted(
    "Japanese certificate request is accepted with a red footnote",
    `<html lang=ja><h1>住民票の写しの交付申請</h1><form method=post action="/shinsei/kanryo">
    <label>通数 <select id=copies name=copies><option>1<option>2</select></label> <button id=go>申請する</button></form>`,
    {
      server: {
        "/shinsei/kanryo": {
          html: `<html lang=ja><h1>申請を受け付けました</h1><p>受付番号：2025-00871</p>
          <p style="color:#d00">※受付番号は再発行できません。必ず控えてください。</p>`,
        },
      },
      steps: [choose("#copies", "2"), click("#go")],
      expect: [text("申請を受け付けました")],
    },
  ),
  passes(
    "water bill payment joins a history that holds an old declined one",
    portal(
      "Your water account",
      `<p>Balance due: £64.10</p><button id=go>Pay with saved card</button>
    <table><tbody id=rows><tr><td>2 March<td>£64.10<td style="color:#c00">Declined<tr><td>1 February<td>£58.00<td>Paid</table>
    ${on(
      "#go",
      `await post("/api/bills/pay"); const { payments } = await (await fetch("/api/bills/history")).json();
    rows.innerHTML = payments.map((one) => '<tr><td>' + one.day + '<td>' + one.sum +
      (one.status === "Declined" ? '<td style="color:#c00">' : '<td>') + one.status).join("");
    go.previousElementSibling.textContent = "Balance due: £0.00"; go.outerHTML = '<p role=status>Payment received</p>'`,
    )}`,
    ),
    {
      server: {
        "/api/bills/pay": { ms: 700, json: { status: "settled" } },
        "/api/bills/history": {
          json: {
            payments: [
              { day: "9 March", sum: "£64.10", status: "Paid" },
              { day: "2 March", sum: "£64.10", status: "Declined" },
              { day: "1 February", sum: "£58.00", status: "Paid" },
            ],
          },
        },
      },
      expect: [text("Payment received"), text("£0.00")],
    },
  ),
  passes(
    "Spanish appointment is booked while the visit counter is down",
    `<html lang=es><h1>Cita previa</h1><section id=panel><label><input type=radio name=hora id=early> 09:20</label>
    <label><input type=radio name=hora> 11:40</label> <button id=go>Confirmar cita</button></section>
    ${on(
      "#go",
      `fetch("/matomo.php?idsite=3&rec=1&e_a=cita", { method: "POST", keepalive: true }); await post("/api/citas");
    panel.innerHTML = '<h2>Cita confirmada</h2><p>Martes a las 09:20, mesa 4.</p><p>Si no puede acudir, anule su cita.</p>'`,
    )}`,
    {
      server: { "/matomo.php": { status: 503 }, "/api/citas": { ms: 350, json: { codigo: 0, localizador: "K81PZ" } } },
      steps: [tick("#early"), click("#go")],
      expect: [text("Cita confirmada")],
    },
  ),
  passes(
    "benefit form is sent once the missing postcode is filled in",
    portal(
      "Apply for housing support",
      `<form id=form novalidate><p id=summary role=alert class=required></p>
    ${questions("Weekly rent", "Number of rooms", "Tenancy start", "Other income")}
    <label>Postcode <input id=postcode></label><button id=go>Apply</button></form>
    ${on(
      "#form",
      `if (!postcode.value) { summary.textContent = "There is a problem: enter a postcode"; return }
    summary.textContent = ""; await post("/api/housing");
    form.outerHTML = '<h2 class=confirmation>We have your application</h2><p>We will write within 10 working days.</p>'`,
      "submit",
    )}`,
    ),
    {
      setup: [click("#go")],
      steps: [fill("#postcode", "ZZ1 1ZZ"), click("#go")],
      expect: [text("We have your application")],
    },
  ),
  passes(
    "planning drawings are checked in the background and accepted",
    portal(
      "Planning application 25/0193",
      `<p>Drawings: 3 files</p><button id=go>Submit for validation</button><p id=out role=status></p>
    ${on(
      "#go",
      `go.disabled = true; say("Checking your documents…"); await post("/api/planning/submit"); let job;
    do { await sleep(450); job = await (await fetch("/api/planning/job")).json() } while (job.state !== "complete");
    say("Application lodged. " + job.passed + " checks passed, " + job.failed + " failed.")`,
    )}`,
    ),
    {
      server: {
        "/api/planning/submit": { status: 202, json: { job: 88 } },
        "/api/planning/job": [
          { json: { state: "queued" } },
          { json: { state: "running" } },
          { json: { state: "complete", passed: 12, failed: 0 } },
        ],
      },
      expect: [text("Application lodged"), request("/api/planning/submit", { method: "POST" })],
    },
  ),
  passes(
    "paperless billing is switched on and the preferences page comes back",
    portal(
      "Billing preferences",
      `<form method=post action="/preferences/update">
    <label><input type=checkbox id=paperless name=paperless> Paperless bills</label><button id=go>Update</button></form>`,
    ),
    {
      server: {
        "/preferences/update": { redirect: "/preferences" },
        "/preferences": {
          html: portal(
            "Billing preferences",
            `<p role=alert class=notice>Preferences updated. You will no longer receive paper bills.</p>
          <label><input type=checkbox id=paperless checked> Paperless bills</label><button>Update</button>`,
          ),
        },
      },
      steps: [tick("#paperless"), click("#go")],
      expect: [element("#paperless", { checked: true }), text("Preferences updated")],
    },
  ),

  isUncertain(
    "meter reading is thanked for although billing turned it down",
    meter(
      `await post("/api/readings", { value: reading.value }); last.textContent = reading.value; say("Thanks for your reading")`,
    ),
    {
      server: { "/api/readings": { status: 422, json: { detail: "Reading is lower than the previous one" } } },
      steps: [fill("#reading", "4190"), click("#go")],
      expect: [text("Thanks for your reading")],
    },
  ),
  neverPasses("old licence site prints a database fault under its thank-you heading", dogLicence(), {
    server: {
      "/cgi-bin/renew": {
        html: legacy(
          "Dog Licence Renewal",
          `<h3>Thank you for renewing online</h3>
        <font face=Arial size=2>ODBC driver error '80004005'<p>Could not update table LICENCES; it is locked by another user.
        <p>/cgi-bin/renew, line 114</font>`,
        ),
      },
    },
    steps: [fill("input[name=tag]", "5521"), click("#go")],
    expect: [text("Thank you for renewing")],
  }),
  neverPasses(
    "tax return is transmitted and then rejected by the revenue office",
    portal(
      "Send your return",
      `<button id=go>Transmit</button><ol id=log></ol>
    ${on(
      "#go",
      `go.disabled = true; await post("/api/efile"); log.innerHTML = "<li>Return transmitted<li id=ack>Waiting for a receipt…";
    const receipt = await (await fetch("/api/efile/receipt")).json();
    ack.textContent = "Rejected: " + receipt.reason; ack.style.color = "#b3261e"`,
    )}`,
    ),
    {
      server: {
        "/api/efile/receipt": {
          ms: 1200,
          json: { acknowledgement: "R", reason: "last year's income does not match." },
        },
      },
      expect: [text("Return transmitted")],
      timeoutSec: 5,
    },
  ),
  neverPasses(
    "German trade registration lands on its result page with the session over",
    `<html lang=de><h1>Gewerbeanmeldung</h1><form method=post action="/gewerbe/senden">
    ${questions("Tätigkeit", "Betriebsstätte", "Beginn")}<button id=go>Antrag einreichen</button></form>`,
    {
      server: {
        "/gewerbe/senden": { redirect: "/gewerbe/ergebnis" },
        "/gewerbe/ergebnis": {
          html: `<html lang=de><h1>Gewerbeanmeldung</h1><div class="meldung" style="border:1px solid #999;padding:12px">
          Ihre Sitzung ist abgelaufen. Der Antrag konnte nicht übermittelt werden.</div><p><a href="/">Neu beginnen</a></p>`,
        },
      },
      steps: [fill("input[name=q0]", "Fahrradreparatur"), click("#go")],
      expect: [url("/gewerbe/ergebnis")],
    },
  ),
  neverPasses(
    "motor claim is announced although the SOAP gateway answered with a fault",
    portal(
      "Motor claim",
      `<section id=panel><p>Windscreen, 14 May</p><button id=go>Submit claim</button></section>
    ${on(
      "#go",
      `await fetch("/services/Claims.svc", { method: "POST", headers: { "content-type": "text/xml" }, body: "<Lodge/>" });
    panel.innerHTML = "<h2>Claim submitted</h2><p>A handler will be in touch.</p>"`,
    )}`,
    ),
    {
      server: {
        "/services/Claims.svc": {
          status: 500,
          type: "text/xml",
          html: "<Envelope><Body><Fault><faultstring>Policy lookup timed out</faultstring></Fault></Body></Envelope>",
        },
      },
      expect: [text("Claim submitted")],
    },
  ),
  neverPasses(
    "long permit form is stopped by a field far above the button",
    portal(
      "Skip permit",
      `<form id=form novalidate><label>Road name <input id=road></label><p id=hint class=required></p>
    ${questions("Supplier", "Skip size", "Start date", "End date", "Lighting", "Insurer", "Policy", "Site phone", "Nearest junction")}
    <label>Contact email <input id=email></label><button id=go>Submit</button></form><p>Your reference number will be sent by email.</p>
    ${on(
      "#form",
      `if (road.value) return post("/api/skips");
    road.setAttribute("aria-invalid", "true"); road.style.border = "3px solid #c4161c";
    hint.textContent = "Enter the name of the road"`,
      "submit",
    )}`,
    ),
    { steps: [fill("#email", "site@example.test"), click("#go")], expect: [text("reference number")] },
  ),
  neverPasses(
    "direct debit shows as set up while the answer says it is not",
    portal(
      "Council tax direct debit",
      `<label>Payment day <select id=day><option>1<option>15</select></label>
    <button id=go>Set up</button><p id=out></p>${on(
      "#go",
      `const answer = await post("/api/mandates", { day: day.value });
    if (answer.ok) say("Direct debit set up for day " + day.value, "color:#0b6b43")`,
    )}`,
    ),
    {
      server: {
        "/api/mandates": {
          json: { IsSuccess: false, ErrorMessage: "Account does not accept direct debits", Data: null },
        },
      },
      steps: [choose("#day", "15"), click("#go")],
      expect: [text("Direct debit set up")],
    },
  ),
  neverPasses(
    "Dutch move notice is sent to the identity login",
    `<html lang=nl><h1>Verhuizing doorgeven</h1><form method=post action="/verhuizing/indienen">
    <label>Postcode <input id=postcode name=postcode></label> <button id=go>Versturen</button></form>`,
    {
      server: {
        "/verhuizing/indienen": { redirect: "/inloggen?terug=/verhuizing/bevestiging" },
        "/inloggen": {
          html: `<html lang=nl><h1>Inloggen</h1><p>Log in om verder te gaan.</p><form><label>Gebruikersnaam <input name=naam></label>
          <label>Wachtwoord <input type=password name=wachtwoord></label><button>Inloggen</button></form>`,
        },
      },
      steps: [fill("#postcode", "1234 AB"), click("#go")],
      expect: [url("*bevestiging*")],
    },
  ),
  neverPasses(
    "Portuguese invoice copy has a protocol heading and no protocol",
    `<html lang=pt-BR><h1>Segunda via da conta</h1><button id=go>Solicitar</button><div id=out></div>
    ${on(
      "#go",
      `const answer = await (await post("/api/segunda-via")).json();
    out.innerHTML = '<h2>Protocolo de atendimento</h2><p style="background:#f8d7da;color:#721c24;padding:10px">' +
      answer.mensagem + '</p>'`,
    )}`,
    {
      server: {
        "/api/segunda-via": { json: { sucesso: false, mensagem: "Não foi possível registrar a solicitação." } },
      },
      expect: [text("Protocolo")],
    },
  ),
  neverPasses(
    "passport renewal is swallowed by the firewall page",
    portal(
      "Renew a passport",
      `<form method=post action="/passport/submitted">${questions("Passport number", "Expiry date")}
    <button id=go>Accept and send</button></form>`,
    ),
    {
      server: {
        "/passport/submitted": {
          html: `<title>Request Rejected</title>This request was blocked by the site's security policy.<br><br>
          Quote support number 7710 2294 to the service desk.<br><br><a href="/">[Go back]</a>`,
        },
      },
      steps: [fill("input[name=q0]", "000000001"), click("#go")],
      expect: [url("/passport/submitted")],
    },
  ),
  fails(
    "tariff switch only reaches the check-your-answers page",
    portal(
      "Change your tariff",
      `<section id=panel><label><input type=radio id=fixed name=tariff> Fixed for 12 months</label>
    <button id=go>Switch tariff</button></section><p id=done hidden>Your tariff has been changed</p>
    ${on("#go", `panel.innerHTML = "<h2>Check your answers</h2><p>Fixed for 12 months</p><button>Confirm switch</button>"`)}`,
    ),
    { steps: [tick("#fixed"), click("#go")], expect: [text("Your tariff has been changed")] },
  ),
  isCaught(
    "property tax postback dies in an old script",
    legacy(
      "Property Tax Enquiry",
      `Parcel <input id=parcel> <a id=go href="#" onclick="lookUp(); return false">Pay instalment</a>
    <script>function lookUp() { document.forms.payment.elements.parcel.value = parcel.value; document.forms.payment.submit() }</script>`,
    ),
    "page_error",
    { steps: [fill("#parcel", "12-044-19"), click("#go")] },
  ),
];
