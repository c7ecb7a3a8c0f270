// Comments, chat, likes, newsletters and contact forms.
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
} from "../scenario.ts";

const thread = (script: string) => `<h1>Sourdough help</h1><div id=posts><article>Try a warmer spot.</article></div>
  <textarea id=draft aria-label=Comment></textarea><button id=go>Post</button><div id=out></div>${on(
    "#go",
    `const show = (more = "") => { posts.innerHTML += "<article>" + draft.value + more + "</article>"; draft.value = "" };
  ${script}`,
  )}`;
const chat = (script: string) => `<h1>#general</h1><ol id=log role=log><li>Morning, all</ol><form id=form>
  <input id=draft aria-label=Message></form><script>const live = new WebSocket("ws://" + location.host + "/chat")
  </script>${on(
    "#form",
    `const line = log.appendChild(document.createElement("li")); line.textContent = draft.value;
  draft.value = ""; ${script}; while (!live.readyState) await sleep(20); live.send(line.textContent)`,
    "submit",
  )}`;
const like = (script: string) => `<h1>Harbour at dusk</h1><button id=go aria-pressed=false>♥ <span id=likes>41</span>
  </button><div id=out></div>${on(
    "#go",
    `go.ariaPressed = "true"; go.style.color = "red"; likes.textContent = 42;
  ${script}`,
  )}`;
const letter = (script: string, label = "Subscribe") => `<h1>Garden notes</h1><form id=form><input id=email type=email
  required aria-label=Email><button id=go>${label}</button></form><div id=out></div>${on("#form", script, "submit")}`;
const contact = (action: string) => `<h1>Contact us</h1><form method=post action="${action}">
  <textarea id=draft name=message aria-label=Message></textarea><button id=go>Send</button></form>`;
const write = (words: string) => [fill("#draft", words), click("#go")];
const tell = (words: string) => [fill("#draft", words), press("Enter", "#draft")];
const join = [fill("#email", "reader@example.test"), click("#go")];

export const communities = [
  passes("posted comment talks about a failure", thread(`await post("/api/comments"); show()`), {
    server: { "/api/comments": { status: 201, json: { id: 6, message: "Something went wrong, my loaf failed" } } },
    steps: write("Something went wrong, my loaf failed"),
    expect: [text("my loaf failed", { within: "#posts" })],
  }),
  passes("like turns red while its tracking call fails", like(`await post("/api/photos/8/like"); post("/api/track")`), {
    server: { "/api/photos/8/like": { status: 204 }, "/api/track": { status: 503 } },
    expect: [text("42")],
  }),
  isWronglyDoubted(
    "subscribing clears the required field",
    letter(`await post("/api/subscribers"); form.reset();
    say("You're subscribed! Can't find our welcome email? Check your spam folder.")`),
    {
      server: { "/api/subscribers": { json: { result: "success", error: false } } },
      steps: join,
      expect: [text("subscribed")],
    },
  ),
  passes(
    "unsubscribing says sorry to see you go",
    letter(
      `await post("/api/unsubscribe"); form.remove();
    out.role = "alert"; say("Sorry to see you go. You will no longer receive these emails.")`,
      "Unsubscribe",
    ),
    {
      server: { "/api/unsubscribe": { json: { subscribed: false } } },
      steps: join,
      expect: [request("/api/unsubscribe", { method: "POST" })],
    },
  ),
  isWronglyDoubted(
    "Portuguese comment arrives as an HTML fragment",
    `<html lang=pt>${thread(`draft.value = "";
    posts.insertAdjacentHTML("beforeend", await (await post("/comentarios")).text())`)}`,
    {
      server: {
        "/comentarios": {
          type: "text/html; charset=utf-8",
          html: `<article>Ficou ótimo <a href=#denunciar
      style="color:#c00">Denunciar erro</a><p class=error hidden>Falha ao enviar</p></article>`,
        },
      },
      steps: write("Ficou ótimo"),
      expect: [text("Ficou ótimo", { within: "#posts" })],
    },
  ),
  passes(
    "comment is resent after a gateway error",
    thread(`show(); while (!(await post("/api/comments")).ok) {
    say("Sending…"); await sleep(500) } say("Comment posted")`),
    {
      server: { "/api/comments": [{ status: 502 }, { status: 201, json: { id: 7 } }] },
      steps: write("Rye works too"),
      expect: [text("Comment posted")],
    },
  ),
  passes(
    "follow works while a background poll keeps failing",
    `<h1>Allotment club</h1><button id=go>Follow</button>
    <script>fetch("/api/presence"); setInterval(() => fetch("/api/presence"), 250)</script>
    ${on("#go", `await post("/api/follows"); go.textContent = "Following"`)}`,
    {
      server: { "/api/presence": { status: 500 } },
      expect: [element("#go", { text: "Following" })],
    },
  ),
  passes(
    "Arabic contact form confirms in a dialog",
    `<html lang=ar dir=rtl><h1>اتصل بنا</h1>
    <textarea id=draft aria-label=الرسالة></textarea><button id=go>إرسال</button>${on(
      "#go",
      `await post("/api/mail");
    add("<dialog role=alertdialog>تم إرسال رسالتك بنجاح <button>حسنًا</button></dialog>").showModal()`,
    )}`,
    {
      server: { "/api/mail": { json: { status: "mail_sent", invalid_fields: [] } } },
      steps: write("مرحبا"),
      expect: [{ type: "dialog" }],
    },
  ),
  passes(
    "empty comment is refused as expected",
    thread(`draft.setAttribute("aria-invalid", "true");
    draft.setAttribute("aria-describedby", "out"); say("A comment can't be blank", "color:#c00")`),
    {
      expect: [text("can't be blank"), element("#posts article", { count: 1 })],
    },
  ),

  neverPasses(
    "chat message is marked as not delivered",
    chat(`live.onclose = () =>
    line.insertAdjacentHTML("beforeend", ' <small style="color:#e11">Not delivered. Tap to retry</small>')`),
    {
      socket: { drop: "at once", ms: 500 },
      steps: tell("Lunch at noon?"),
      expect: [text("Lunch at noon?")],
    },
  ),
  neverPasses("chat server refuses a muted member", chat(""), {
    socket: { ms: 200, json: { event: "reply", payload: { status: "error", response: { reason: "muted" } } } },
    steps: tell("Lunch at noon?"),
    expect: [text("Lunch at noon?", { within: "#log" })],
  }),
  isUncertain("like stays on screen after a rate limit", like(`post("/api/photos/8/like")`), {
    server: { "/api/photos/8/like": { status: 429, ms: 300 } },
    expect: [element("#go[aria-pressed=true]")],
  }),
  neverPasses(
    "like opens a sign-in wall",
    like(`add('<dialog><h2>Log in to like this photo</h2>' +
    '<input placeholder=Email><input type=password placeholder=Password><button>Log in</button></dialog>')
    .showModal()`),
    {
      expect: [{ type: "changed" }],
    },
  ),
  neverPasses("vote sent as a GET reports an error", like(`fetch("/ajax.php?action=vote&id=8")`), {
    server: { "/ajax.php": { type: "text/html", html: '{"status":"error","msg":"Voting is closed"}' } },
    expect: [text("42")],
  }),
  neverPasses("newsletter thanks a rejected address", letter(`await post("/lists/join"); say("Thanks for joining")`), {
    server: { "/lists/join": { json: { result: "error", msg: "This address cannot be added to the list" } } },
    steps: join,
    expect: [text("Thanks")],
  }),
  neverPasses("contact form is held at a robot check", contact("/contact/send"), {
    server: {
      "/contact/send": {
        html: `<title>Just a moment</title><h1>Before we send your message</h1>
      <label><input type=checkbox> Verify you are human</label>`,
      },
    },
    steps: write("Do you deliver to islands?"),
    expect: [element("#draft", { not: true })],
  }),
  neverPasses(
    "Polish contact form could not send its mail",
    `<html lang=pl><h1>Kontakt</h1>
    <textarea id=draft aria-label=Wiadomość></textarea><button id=go>Wyślij</button><div id=out></div>
    ${on("#go", `say((await (await post("/api/feedback")).json()).message, "border:2px solid #dc3232")`)}`,
    {
      server: { "/api/feedback": { json: { status: "mail_failed", message: "Wystąpił błąd. Spróbuj ponownie." } } },
      steps: write("Proszę o cennik"),
      expect: [request("/api/feedback", { method: "POST", status: 200 })],
    },
  ),
  neverPasses(
    "comment stays in its box after a brief error toast",
    thread(`const note = add('<div class=snackbar ' +
    'style="position:fixed;bottom:20px;background:#333;color:#fff">Couldn’t post your comment. You’re offline.</div>');
    await sleep(600); note.remove()`),
    { steps: write("Rye works too"), expect: [text("Rye works too")] },
  ),
  fails(
    "comment is posted twice",
    thread(`await post("/api/comments"); await post("/api/comments");
    const words = draft.value; show(); draft.value = words; show()`),
    {
      steps: write("Rye works too"),
      expect: [element("#posts article", { count: 2 })],
    },
  ),
  isCaught(
    "newsletter request loses its connection",
    letter(`await post("/api/subscribers").catch(() => {});
    form.reset()`),
    "request_failed",
    { server: { "/api/subscribers": { drop: "at once" } }, steps: join },
  ),
] satisfies Scenario[];
