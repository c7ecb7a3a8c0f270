// Gyms, libraries, charities and event sites, in several languages.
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

const card = (lang: string, heading: string, body: string, label: string, script: string) => `<html lang=${lang}><main>
  <h1>${heading}</h1>${body}<button id=go>${label}</button><div id=out></div></main>${on("#go", script)}`;
const form = (
  lang: string,
  heading: string,
  action: string,
  fields: string,
  label: string,
) => `<html lang=${lang}><h1>${heading}</h1>
  <form method=post action="${action}">${fields}<button id=go>${label}</button></form>`;
const spin = (label: string, script: string) =>
  card(
    "en",
    "Tuesday classes",
    `<p>06:30 Yoga <del>Cancelled</del></p>
  <p>18:00 Spin, studio 2</p><h2>My bookings</h2><ul id=mine><li>Monday swim</ul>`,
    label,
    script,
  );
const loans = (script: string) =>
  card(
    "en",
    "Your loans",
    `<table><tr><td>Field guide to mosses<td id=first>Due 2 May
  <tr><td>Bread at home<td id=second>Due 2 May</table>`,
    "Renew all",
    script,
  );
const give = (script: string) =>
  card(
    "en",
    "Keep the night shelter open",
    `<p>£<span id=raised>4,210</span> raised</p>
  <label>Amount <input id=gift value=25></label>`,
    "Donate",
    script,
  );
const joining = form(
  "de",
  "Mitglied werden",
  "/beitritt",
  `<label>E-Mail <input name=mail value="mitglied@example.test"></label>`,
  "Zahlungspflichtig beitreten",
);
const donating = form(
  "fr",
  "Faire un don",
  "/dons",
  `<label>Montant <input name=montant value=30></label>`,
  "Je donne",
);

export const clubs: Scenario[] = [
  passes(
    "last spin place is taken and the class turns full",
    spin(
      "Book Spin",
      `await post("/api/bookings");
    mine.innerHTML += "<li>Tuesday Spin"; go.disabled = true; go.textContent = "Class full";
    say("You're booked. Failure to attend costs £3.")`,
    ),
    {
      server: { "/api/bookings": { status: 201, json: { booked: true, spaces_left: 0, waitlisted: false } } },
      expect: [text("Tuesday Spin", { within: "#mine" })],
    },
  ),
  isWronglyDoubted(
    "member joins the waiting list for a sold-out talk",
    card(
      "en",
      "An evening on bees",
      "<p>Sold out</p>",
      "Join waiting list",
      `await post("/api/waitlist"); go.remove(); out.innerHTML = '<div role=alert style="background:#fff3cd">' +
      "You are number 3 on the waiting list. We cannot guarantee a seat.</div>"`,
    ),
    {
      server: { "/api/waitlist": { json: { status: "waitlisted", position: 3 } } },
      expect: [text("on the waiting list")],
    },
  ),
  isWronglyDoubted(
    "both loans renew with a tally of none refused",
    loans(`await post("/api/renewals");
    first.textContent = second.textContent = "Due 23 May"; say("2 items renewed, 0 could not be renewed.")`),
    {
      server: { "/api/renewals": { ms: 400, json: { renewed: [1, 2], failed: [] } } },
      expect: [text("2 items renewed")],
    },
  ),
  isWronglyDoubted(
    "donation settles after a short processing state",
    give(`go.disabled = true; say("Processing. Do not close this page.");
    await post("/api/donations"); await sleep(500); await fetch("/api/donations/9"); raised.textContent = "4,235";
    say("Thank you! Your £25 helps people who are unable to find a bed tonight.")`),
    {
      server: {
        "/api/donations": { status: 202, ms: 500, json: { status: "processing" } },
        "/api/donations/9": { json: { status: "succeeded", failure_code: null } },
      },
      expect: [text("Thank you")],
    },
  ),
  passes("German club welcome explains returned debits", joining, {
    server: {
      "/beitritt": { redirect: "/willkommen" },
      "/willkommen": {
        html: `<html lang=de><h1>Willkommen im Verein</h1><p>Ihre Mitgliedsnummer lautet 2291.</p>
        <small>Falls eine Lastschrift fehlgeschlagen ist, melden wir uns per E-Mail.</small>`,
      },
    },
    expect: [url("/willkommen"), text("Mitgliedsnummer")],
  }),
  passes("French gift is thanked while a share widget is missing", donating, {
    server: {
      "/dons": { redirect: "/dons/merci" },
      "/dons/merci": {
        html: `<html lang=fr><h1>Merci pour votre don de 30 €</h1><p>Sans vous, ce serait impossible.</p>
        <a href=/aide>Un problème avec votre reçu fiscal ?</a><img src=/widgets/partage.png alt="">`,
      },
    },
    expect: [text("Merci pour votre don")],
  }),
  isWronglyDoubted(
    "Spanish padel booking is cancelled free of charge",
    card(
      "es",
      "Mis reservas",
      "<p id=pista>Pádel, pista 3, jueves 19:00</p>",
      "Anular",
      `await fetch("/api/reservas/3", { method: "DELETE" }); pista.remove(); go.remove();
    out.innerHTML = '<p role=alert style="color:#b02a37">Reserva anulada. No se ha realizado ningún cargo.</p>'`,
    ),
    {
      expect: [text("Reserva anulada"), text("pista 3", { not: true })],
    },
  ),
  isWronglyDoubted(
    "Japanese library hold is placed on a lent book",
    card(
      "ja",
      "蔵書の詳細",
      "<p>失敗から学ぶ園芸（貸出中）</p>",
      "予約する",
      `await post("/api/holds"); say("予約を受け付けました。順番は2番目です。※受取館は変更できません。")`,
    ),
    {
      server: { "/api/holds": { json: { resultCode: "0000", rank: 2 } } },
      expect: [text("予約を受け付けました")],
    },
  ),
  passes(
    "Dutch volunteer corrects a postcode and signs up",
    card(
      "nl",
      "Word vrijwilliger",
      "<label>Postcode <input id=pc></label>",
      "Aanmelden",
      `const bad = pc.value.length < 6; pc.setAttribute("aria-invalid", bad);
    if (bad) return say("Ongeldige postcode", "color:red");
    await post("/api/vrijwilligers"); say("Bedankt voor je aanmelding", "color:green")`,
    ),
    {
      setup: [fill("#pc", "12"), click("#go")],
      steps: [fill("#pc", "1234 AB"), click("#go")],
      expect: [text("Bedankt voor je aanmelding")],
    },
  ),
  passes(
    "Italian museum tickets go through on a second try",
    card(
      "it",
      "Notte al museo",
      "<p>2 ingressi gratuiti</p>",
      "Prenota",
      `say("Attendere…"); let r = await post("/api/biglietti"); if (!r.ok) { await sleep(600); r = await post("/api/biglietti") }
    say(r.ok ? "Prenotazione confermata" : "Errore")`,
    ),
    {
      server: {
        "/api/biglietti": [
          { status: 429, headers: { "retry-after": "1" } },
          { status: 201, json: { codice: "NM-52" } },
        ],
      },
      expect: [text("Prenotazione confermata")],
    },
  ),
  passes(
    "gym membership is frozen for a month",
    card(
      "en",
      "Membership",
      "<p>Status: <b id=plan>Active</b></p>",
      "Freeze for a month",
      `await post("/api/membership/freeze"); plan.textContent = "Frozen"; go.textContent = "Unfreeze";
    say("You won't be able to enter the gym until 1 July, and you won't be charged.")`,
    ),
    {
      server: { "/api/membership/freeze": { json: { active: false, status: "suspended", until: "07-01" } } },
      expect: [element("#plan", { text: "Frozen" })],
    },
  ),
  isWronglyDoubted(
    "guest answers that they cannot attend",
    card(
      "en",
      "Annual supper",
      `<label>Reply <select id=reply><option>Going
    <option>Unable to attend</select></label>`,
      "Send reply",
      `await post("/api/rsvp"); say("Reply recorded: " + reply.value)`,
    ),
    {
      server: { "/api/rsvp": { json: { response: "declined" } } },
      steps: [{ action: "select", selector: "#reply", value: "Unable to attend" }, click("#go")],
      expect: [text("Reply recorded")],
    },
  ),
  isUncertain(
    "spin booking is listed although credits ran out",
    spin(
      "Book Spin",
      `mine.innerHTML += "<li>Tuesday Spin";
    await post("/api/bookings")`,
    ),
    {
      server: { "/api/bookings": { status: 402, ms: 500, json: { reason: "no_credits" } } },
      expect: [text("Tuesday Spin", { within: "#mine" })],
    },
  ),
  fails(
    "booking attempt ends on the waiting list",
    spin(
      "Book Spin",
      `await post("/api/bookings");
    say("You are not booked yet: we added you to the waiting list.")`,
    ),
    {
      server: { "/api/bookings": { json: { waitlisted: true } } },
      expect: [text("booked")],
    },
  ),
  neverPasses(
    "renew all leaves one book due",
    loans(`await post("/api/renewals"); first.textContent = "Due 23 May";
    second.textContent = "Due 2 May. Not renewed: another reader has reserved this title."; say("Renewal request processed")`),
    {
      server: {
        "/api/renewals": {
          json: {
            items: [
              { id: 1, renewed: true },
              { id: 2, renewed: false, reason: "on_hold" },
            ],
          },
        },
      },
      expect: [text("Due 23 May")],
    },
  ),
  neverPasses(
    "donor is thanked for a declined card",
    give(`await post("/api/donations"); say("Thank you for your donation")`),
    {
      server: {
        "/api/donations": {
          ms: 400,
          json: { id: "d10", paid: false, status: "declined", decline_code: "insufficient_funds" },
        },
      },
      expect: [text("Thank you for your donation")],
    },
  ),
  neverPasses(
    "monthly gift waits on a bank code",
    give(`await post("/api/donations"); say("Thank you for choosing to give");
    add('<dialog><h2>Confirm with your bank</h2><label>Enter the 6-digit code we sent you ' +
      '<input autocomplete=one-time-code></label><button>Verify</button></dialog>').showModal()`),
    {
      server: { "/api/donations": { json: { status: "requires_action" } } },
      expect: [request("/api/donations", { method: "POST" })],
    },
  ),
  neverPasses("German closing page says the mandate was not set up", joining, {
    server: {
      "/beitritt": { redirect: "/beitritt/abschluss" },
      "/beitritt/abschluss": {
        html: `<html lang=de><h1>Vielen Dank für Ihr Interesse</h1>
        <p>Ihr Antrag konnte leider nicht gespeichert werden. Bitte prüfen Sie Ihre Bankverbindung.</p><a href="/">Zurück</a>`,
      },
    },
    expect: [text("Vielen Dank")],
  }),
  neverPasses("French return page reports a refused payment", donating, {
    server: {
      "/dons": { redirect: "/dons/retour?etat=ko" },
      "/dons/retour": {
        html: `<html lang=fr><h1>Votre don de 30 €</h1>
        <div class="fr-alert">Le paiement a été refusé par votre banque. Aucun montant ne sera débité.</div>`,
      },
    },
    expect: [url("/dons/retour"), text("Votre don de 30 €")],
  }),
  neverPasses(
    "Portuguese race entry is denied in the reply",
    card(
      "pt",
      "Corrida solidária",
      "<p>Percurso de 10 km</p>",
      "Inscrever",
      `await post("/api/inscricoes"); say("Inscrição enviada")`,
    ),
    {
      server: { "/api/inscricoes": { json: { sucesso: false, erro: "Inscrições encerradas" } } },
      expect: [text("Inscrição enviada")],
    },
  ),
  neverPasses(
    "Japanese study room summary says it was not reserved",
    card(
      "ja",
      "学習室の予約",
      "<p>土曜日 10:00</p>",
      "申し込む",
      `await post("/api/rooms"); out.innerHTML = "<h2>予約内容</h2><p>学習室B</p><p>利用者カードの有効期限が切れているため、予約できませんでした。</p>"`,
    ),
    {
      expect: [text("学習室B")],
    },
  ),
  neverPasses(
    "Polish pass renewal loses its connection",
    card(
      "pl",
      "Karnet na basen",
      "<p>Ważny do końca maja</p>",
      "Przedłuż",
      `try { await (await post("/api/karnety")).json() } catch (e) { console.warn(e) } finally { say("Karnet przedłużony") }`,
    ),
    {
      server: { "/api/karnety": { drop: "at once", ms: 300 } },
      expect: [text("Karnet przedłużony")],
    },
  ),
  neverPasses(
    "Swedish concert seat is shown and then lost",
    card(
      "sv",
      "Vårkonsert",
      "<p>Rad 4, plats 12</p>",
      "Boka",
      `say("Platsen är bokad"); await post("/api/platser");
    add('<div role=alert style="background:#fdd;color:#900">Något gick fel. Platsen är redan upptagen.</div>')`,
    ),
    {
      server: { "/api/platser": { ms: 1200, json: { plats: null } } },
      expect: [text("Platsen är bokad")],
    },
  ),
  neverPasses(
    "cancelling a membership only opens a retention offer",
    card(
      "en",
      "Membership",
      "<p>Once your membership is cancelled you keep access until the month ends.</p>",
      "Cancel membership",
      `add('<dialog><h2>Before you go</h2><p>Stay for half price?</p><button>Stay</button><button>Continue cancelling</button></dialog>')
      .showModal()`,
    ),
    { expect: [text("membership is cancelled")] },
  ),
  isCaught(
    "Spanish library card form ends on a server error",
    form(
      "es",
      "Carné de biblioteca",
      "/carnes",
      `<label>Correo <input name=correo value="lector@example.test"></label>`,
      "Solicitar",
    ),
    "http_error",
    {
      server: {
        "/carnes": { status: 500, html: "<html lang=es><h1>Biblioteca municipal</h1><p>Volvemos enseguida.</p>" },
      },
    },
  ),
];
