// Signing in, up and out. Every credential is a dummy.
import {
  click,
  element,
  fails,
  fill,
  isCaught,
  isUncertain,
  neverPasses,
  on,
  passes,
  press,
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const site = (title: string, main: string, lang = "en") => `<html lang=${lang}><title>${title}</title><style>
  main { max-width: 460px; margin: 30px auto } label { display: block; margin: 10px 0 } .hint { color: #666 }
  .msg { padding: 12px; margin: 10px 0; background: #e7f0fd } .msg.ok { background: #e2f6e6 } .msg.amber { background: #fff3cd }
  .msg.bad { background: #fdeaea; color: #a11 } .veil { position: fixed; inset: 0; background: #0007; display: grid; place-items: center }
  .veil > div { background: #fff; padding: 24px }</style><header>Workspace</header><main id=main><h1>${title}</h1>${main}</main>`;
const WORDS = {
  en: ["Sign in", "Email", "Password"],
  de: ["Anmelden", "E-Mail", "Passwort"],
  fr: ["Se connecter", "Adresse e-mail", "Mot de passe"],
  es: ["Crear cuenta", "Correo", "Contraseña"],
  pt: ["Entrar", "E-mail", "Senha"],
  ja: ["ログイン", "メールアドレス", "パスワード"],
};
const credentials = (lang: keyof typeof WORDS = "en", above = "", action = "/session") => {
  const [title = "", email, password] = WORDS[lang];
  return site(
    title,
    `${above}<form id=form method=post action="${action}"><label>${email} <input id=email name=email type=email></label>
  <label>${password} <input id=password name=password type=password></label><button id=go>${title}</button></form>
  <div id=out></div>`,
    lang,
  );
};
const scripted = (script: string, lang: keyof typeof WORDS = "en") => credentials(lang) + on("#form", script, "submit");
const typed = [fill("#email", "member@example.test"), fill("#password", "dummy-pass-1")];
const signIn = [...typed, click("#go")];
const dashboard = (more = "") =>
  site("Dashboard", `<p>Signed in as member@example.test</p>${more}<p>3 open projects</p>`);
const CODE = `<form id=form method=post action=/otp><label>Enter the 6-digit code from your authenticator app
  <input id=code name=code inputmode=numeric autocomplete=one-time-code></label><button id=go>Verify</button></form><div id=out></div>`;
const forgot = (script: string, title = "Reset your password") =>
  site(
    title,
    `<form id=form><label>Email <input id=email type=email></label><button id=go>OK</button></form><div id=out></div>`,
  ) + on("#form", script, "submit");
const askReset = [fill("#email", "member@example.test"), click("#go")];
const newPassword = site(
  "Choose a new password",
  `<form method=post action=/password>
  <label>New password <input id=password name=password type=password autocomplete=new-password></label>
  <button id=go>Change password</button></form>`,
);
const choose = [fill("#password", "dummy-pass-2"), click("#go")];
const consent = site(
  "Calendar Sync wants access",
  `<ul><li>Read your calendar</li><li>See your email address</li></ul>
  <form method=post action=/oauth/authorize><button id=go>Allow</button><button name=deny value=1>Deny</button></form>`,
);
const signOut = (script: string) => dashboard("<button id=go>Sign out</button>") + on("#go", script);
const profile = (script: string) =>
  site("Profile", `<label>Job title <input id=job value=Clerk></label><button id=go>Save</button><div id=out></div>`) +
  on("#go", script);

export const logins: Scenario[] = [
  passes("sign-in lands on a dashboard that suggests a second factor", credentials(), {
    server: {
      "/session": { redirect: "/dashboard", ms: 400 },
      "/dashboard": {
        html: dashboard(
          `<div class="msg amber" role=alert>Protect your account: turn on two-factor authentication.</div>`,
        ),
      },
    },
    steps: [...typed, press("Enter", "#password")],
    expect: [url("/dashboard"), text("Signed in as member@example.test")],
  }),
  passes("German sign-in mentions the last failed attempt", credentials("de"), {
    server: {
      "/session": { redirect: "/konto" },
      "/konto": {
        html: site(
          "Mein Konto",
          `<p>Willkommen zurück!</p><p class=hint>Letzte Anmeldung: 4. Mai, 09:12</p>
        <p class=hint>Letzte fehlgeschlagene Anmeldung: 2. April, 18:40</p><a href=#x>Abmelden</a>`,
          "de",
        ),
      },
    },
    steps: signIn,
    expect: [text("Willkommen zurück"), text("Abmelden")],
  }),
  passes(
    "Japanese app probes the session, gets 401, then signs in",
    `${scripted(
      `await post("/api/login"); const me = await (await fetch("/api/me")).json(); history.pushState({}, "", "/mypage");
      main.innerHTML = "<h1>マイページ</h1><p role=status>ログインしました。</p><p>" + me.email + "</p>"`,
      "ja",
    )}<script>fetch("/api/me")</script>`,
    {
      server: { "/api/me": [{ status: 401 }, { json: { email: "member@example.test" } }], "/api/login": { ms: 300 } },
      steps: signIn,
      expect: [text("ログインしました"), url("/mypage")],
    },
  ),
  passes("correct one-time code opens the dashboard", site("Two-step verification", CODE), {
    server: {
      "/otp": { redirect: "/dashboard" },
      "/dashboard": {
        html: dashboard("<p class=msg>We will not ask for a verification code on this device for 30 days.</p>"),
      },
    },
    steps: [fill("#code", "123456"), click("#go")],
    expect: [url("/dashboard")],
  }),
  passes("agent expects the second-factor prompt after the password", credentials(), {
    server: { "/session": { redirect: "/two-step" }, "/two-step": { html: site("Two-step verification", CODE) } },
    steps: signIn,
    expect: [url("/two-step"), text("Enter the 6-digit code"), element("#code")],
  }),
  passes("sign-out ends on the sign-in form", signOut(`await post("/api/logout"); location.href = "/login"`), {
    server: { "/login": { html: credentials("en", `<div class="msg ok" role=alert>You have been signed out.</div>`) } },
    expect: [url("/login"), text("signed out")],
  }),
  passes(
    "French reset request answers without revealing the account",
    forgot(
      `await post("/api/reset"); form.remove(); out.innerHTML = '<div class=msg role=alert>Si un compte existe, ' +
      'un lien a été envoyé.</div><p class=hint>Vous ne l’avez pas reçu ? Vérifiez vos indésirables.</p>'`,
      "Mot de passe oublié",
    ),
    { server: { "/api/reset": { status: 202, ms: 500 } }, steps: askReset, expect: [text("un lien a été envoyé")] },
  ),
  passes("changed password asks for a fresh sign-in", newPassword, {
    server: {
      "/password": { redirect: "/login?reset=1" },
      "/login": {
        html: credentials("en", `<div class="msg ok">Your password has been changed. Please sign in again.</div>`),
      },
    },
    steps: choose,
    expect: [text("password has been changed")],
  }),
  passes(
    "Spanish sign-up looks the address up and gets a 404 for free",
    scripted(
      `const taken = await fetch("/api/users/lookup?email=" + encodeURIComponent(email.value));
      if (taken.ok) return say("Ese correo ya existe"); await post("/api/users");
      main.innerHTML = "<h1>Cuenta creada</h1><p>Te damos la bienvenida. Ya puedes crear tu primer proyecto.</p>"`,
      "es",
    ),
    {
      server: { "/api/users/lookup": { status: 404 }, "/api/users": { status: 201, ms: 300, json: { id: 77 } } },
      steps: signIn,
      expect: [text("Cuenta creada"), request("/api/users", { method: "POST", status: 201 })],
    },
  ),
  passes(
    "expired token is refreshed and the save goes through",
    profile(`let reply = await post("/api/profile", { job: job.value });
      if (reply.status === 401) { await post("/api/token"); reply = await post("/api/profile", { job: job.value }) }
      say(reply.ok ? "Profile updated" : "Please sign in")`),
    {
      server: { "/api/profile": [{ status: 401, json: { error: "token_expired" } }, { json: { job: "Buyer" } }] },
      steps: [fill("#job", "Buyer"), click("#go")],
      expect: [text("Profile updated")],
    },
  ),
  passes("consent returns through a callback page", consent, {
    server: {
      "/oauth/authorize": { redirect: "/callback?code=fixture&state=s1" },
      "/callback": {
        html: `<p>Finishing up…</p><script>post("/api/exchange").then(() => location.replace("/integrations"))</script>`,
      },
      "/api/exchange": { ms: 800 },
      "/integrations": {
        html: site("Integrations", "<p id=calendar>Calendar Sync: Connected</p><p>Chat: Not connected</p>"),
      },
    },
    expect: [url("/integrations"), text("Connected", { within: "#calendar" })],
  }),
  passes(
    "agent checks that a wrong password is refused in Portuguese",
    scripted(
      `await post("/api/login"); password.value = ""; password.setAttribute("aria-invalid", "true");
      out.innerHTML = '<div class="msg bad" role=alert>E-mail ou senha incorretos.</div>'`,
      "pt",
    ),
    {
      server: { "/api/login": { status: 401, json: { error: "invalid_credentials" } } },
      steps: signIn,
      expect: [text("senha incorretos")],
    },
  ),
  passes(
    "rejecting optional cookies closes the consent dialog",
    site(
      "News",
      `<p>Harbour reopens after repairs.</p><div id=veil class=veil><div role=dialog aria-label=Cookies>
    <p>We use cookies to measure visits.</p><button>Accept all</button><button id=go>Reject all</button></div></div>`,
    ) + on("#go", `veil.remove(); await post("/api/consent", { analytics: false })`),
    {
      server: { "/api/consent": { json: { analytics: "denied", advertising: "denied" } } },
      expect: [text("We use cookies", { not: true })],
    },
  ),

  neverPasses("Welcome back is the sign-in page's own greeting", credentials("en", "<p>Welcome back</p>"), {
    server: {
      "/session": {
        html: credentials("en", `<p>Welcome back</p><div class="msg bad">That email and password do not match.</div>`),
      },
    },
    steps: signIn,
    expect: [text("Welcome back")],
  }),
  neverPasses("password is accepted but a code is still wanted", credentials(), {
    server: { "/session": { redirect: "/two-step" }, "/two-step": { html: site("Two-step verification", CODE) } },
    steps: signIn,
    expect: [element("#password", { not: true })],
  }),
  neverPasses(
    "dashboard shell loads and then throws the user out",
    scripted(`await post("/api/login"); location.href = "/dashboard"`),
    {
      server: {
        "/dashboard": {
          html: site(
            "Dashboard",
            `<p>Your projects</p>
        <script>fetch("/api/me").then((reply) => reply.ok || location.replace("/login?next=/dashboard"))</script>`,
          ),
        },
        "/api/me": { status: 401, ms: 800 },
        "/login": { html: credentials() },
      },
      steps: signIn,
      expect: [text("Your projects")],
    },
  ),
  neverPasses("French account is suspended behind the expected address", credentials("fr"), {
    server: {
      "/session": { redirect: "/compte" },
      "/compte": {
        html: site(
          "Mon compte",
          "<p>Connexion impossible : votre compte est suspendu. Contactez l’assistance.</p>",
          "fr",
        ),
      },
    },
    steps: signIn,
    expect: [url("/compte"), text("Mon compte")],
  }),
  neverPasses(
    "Japanese sign-in is refused inside a 200",
    scripted(`const reply = await (await post("/api/login")).json(); say(reply.message, "color:#d00")`, "ja"),
    {
      server: {
        "/api/login": { json: { result: "NG", message: "メールアドレスまたはパスワードが正しくありません。" } },
      },
      steps: signIn,
      expect: [request("/api/login", { method: "POST" })],
    },
  ),
  isUncertain(
    "reset form says check your inbox over a 429",
    forgot(`await post("/api/reset"); form.remove(); say("Check your inbox")`),
    {
      server: { "/api/reset": { status: 429, json: { error: "Too many requests" } } },
      steps: askReset,
      expect: [text("Check your inbox")],
    },
  ),
  neverPasses("expired reset link also ends at the sign-in page", newPassword, {
    server: {
      "/password": { redirect: "/login" },
      "/login": {
        html: credentials(
          "de",
          `<div class="msg amber" role=alert>Der Link ist abgelaufen. Bitte fordern Sie einen neuen an.
      </div>`,
        ),
      },
    },
    steps: choose,
    expect: [url("/login")],
  }),
  neverPasses(
    "save follows a redirect to the sign-in page and calls it success",
    profile(`const reply = await post("/api/profile", { job: job.value }); if (reply.ok) say("Profile updated")`),
    {
      server: { "/api/profile": { redirect: "/login?expired=1" }, "/login": { html: credentials() } },
      steps: [fill("#job", "Buyer"), click("#go")],
      expect: [text("Profile updated")],
    },
  ),
  neverPasses("consent comes back with an error in the callback", consent, {
    server: {
      "/oauth/authorize": { redirect: "/callback?error=access_denied&error_description=admin_approval_required" },
      "/callback": { html: site("Integrations", "<p>Calendar Sync</p><button>Connect</button>") },
    },
    expect: [url("/callback")],
  }),
  isUncertain(
    "sign-out clears the screen while the server keeps the session",
    signOut(
      `await post("/api/logout"); main.innerHTML = "<h1>You are signed out</h1><a href=#in>Back to the start</a>"`,
    ),
    {
      server: { "/api/logout": { status: 500, json: { error: "session store unavailable" } } },
      expect: [text("You are signed out")],
    },
  ),
  fails(
    "Spanish sign-up stays put on a taken address",
    scripted(
      `await post("/api/users"); email.setAttribute("aria-invalid", "true"); say("Ya hay una cuenta creada con este correo.")`,
      "es",
    ),
    {
      server: { "/api/users": { status: 409 } },
      steps: signIn,
      expect: [text("cuenta creada"), url("/bienvenida")],
    },
  ),
  isCaught(
    "sign-in raises a captcha",
    scripted(`await post("/api/login");
      out.innerHTML = '<p>Confirm that you are human to continue.</p><iframe title="Captcha challenge" src="/captcha"></iframe>'`),
    "challenge",
    {
      server: {
        "/api/login": { json: { next: "captcha" } },
        "/captcha": { html: "<label><input type=checkbox> I am not a robot</label>" },
      },
      steps: signIn,
    },
  ),
  isCaught("browser refuses an address with no at sign", credentials(), "validation_error", {
    server: { "/session": { html: dashboard() } },
    steps: [fill("#email", "member.example.test"), fill("#password", "dummy-pass-1"), click("#go")],
  }),
];
