// Login, sign-up, passwords, invitations and settings.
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

const FIELDS = `<label>Email <input id=email name=email></label>
  <label>Password <input id=secret name=password type=password></label>`;
const classic = (action: string, label = "Sign in") =>
  `<h1>${label}</h1><form method=post action="${action}">${FIELDS}<button id=go>${label}</button></form>`;
const app = (label: string, script: string) => `<main id=view><h1>${label}</h1><form id=form>${FIELDS}
  <button id=go>${label}</button></form></main><div id=out></div>${on("#form", script, "submit")}`;
const invite = (script: string) => `<h1>Team</h1><input id=email aria-label=Email><button id=go>Invite</button>
  <ul id=members><li>owner@example.test</ul><div id=out></div>${on("#go", script)}`;
const setting = (script: string) => `<h1>Notifications</h1><label><input type=checkbox id=digest> Weekly digest</label>
  <div id=out></div>${on("#digest", script, "change")}`;
const typed = [fill("#email", "member@example.test"), fill("#secret", "plum-river-82")];
const enter = [...typed, click("#go")];
const inviting = [fill("#email", "guest@example.test"), click("#go")];
const tick = [click("#digest")];

export const accounts = [
  passes("dashboard lists earlier failed sign-ins", classic("/session"), {
    server: {
      "/session": { redirect: "/dashboard" },
      "/dashboard": {
        html: `<nav><a href=/logout>Sign out</a></nav>
      <h1>Dashboard</h1><h2>Recent activity</h2><table><tr><td>Just now<td>Signed in
      <tr><td>3 March<td style="color:#b00">Failed sign-in attempt<tr><td>1 March<td>Signed in</table>`,
      },
    },
    steps: enter,
    expect: [url("/dashboard")],
  }),
  passes(
    "setting is saved after a token refresh",
    setting(`if ((await post("/api/prefs")).status === 401) {
    await post("/api/token/refresh"); await post("/api/prefs") } say("Preferences saved")`),
    {
      server: { "/api/prefs": [{ status: 401, json: { error: "token_expired" } }, { json: { digest: true } }] },
      steps: tick,
      expect: [text("saved")],
    },
  ),
  passes(
    "sign-up succeeds and suggests two-factor for later",
    app(
      "Create account",
      `await post("/api/users");
    view.innerHTML = "<h1>Welcome aboard</h1><p>Your account is ready.</p><aside>Tip: you can turn on " +
      "two-factor authentication later in <a href=/settings>Settings</a>.</aside>"`,
    ),
    {
      server: { "/api/users": { status: 201, json: { id: 9, verified: false, failed_logins: 0 } } },
      steps: enter,
      expect: [text("Welcome")],
    },
  ),
  passes(
    "password reset ends on the sign-in form",
    `<h1>Choose a new password</h1><form method=post action=/reset>
    <input id=secret name=password type=password aria-label="New password"><button id=go>Reset</button></form>`,
    {
      server: {
        "/reset": { redirect: "/login" },
        "/login": { html: `<p role=status>Your password has been changed. Please sign in.</p>${classic("/session")}` },
      },
      steps: [fill("#secret", "plum-river-82"), click("#go")],
      expect: [text("password has been changed")],
    },
  ),
  passes(
    "wrong password is refused as expected",
    app(
      "Sign in",
      `if ((await post("/api/login")).ok) return;
    secret.value = ""; out.role = "alert"; say("Incorrect email or password.", "color:#c00")`,
    ),
    {
      server: { "/api/login": { status: 401, json: { error: "invalid_credentials" } } },
      steps: enter,
      expect: [text("Incorrect|Invalid", { regex: true })],
    },
  ),
  isWronglyDoubted(
    "invitation is sent and listed as not accepted yet",
    invite(`await post("/api/invitations");
    members.innerHTML += "<li>" + email.value + ' <em style="color:#b45309">Not accepted yet</em>';
    email.value = ""`),
    {
      server: { "/api/invitations": { status: 201, json: { status: "pending", accepted: false, rejected: [] } } },
      steps: inviting,
      expect: [text("guest@example.test", { within: "#members" })],
    },
  ),
  passes(
    "Japanese profile notice comes and goes",
    `<html lang=ja><h1>プロフィール</h1><input id=nick aria-label=表示名>
    <button id=go>更新</button>${on(
      "#go",
      `await post("/api/profile");
    const note = add("<div role=alert>保存しました</div>"); await sleep(700); note.remove()`,
    )}`,
    {
      server: { "/api/profile": { json: { errcode: 0, errmsg: "ok" } } },
      steps: [fill("#nick", "営業部"), click("#go")],
      expect: [text("保存しました")],
    },
  ),
  passes(
    "signing out lands on the sign-in page",
    `<h1>Your account</h1><form method=post action=/logout>
    <button id=go>Sign out</button></form>`,
    {
      server: { "/logout": { redirect: "/login" }, "/login": { html: classic("/session") } },
      expect: [url("/login")],
    },
  ),
  passes(
    "too-short hint clears as the password is typed",
    app(
      "Register",
      `await post("/api/users");
    view.innerHTML = "<h1>Account created</h1>"`,
    ) +
      on(
        "#secret",
        `out.role = "alert";
    say(secret.value.length < 8 ? "Password is too short" : "", "color:#c00")`,
        "input",
      ),
    {
      steps: [
        ...typed.slice(0, 1),
        { action: "type", selector: "#secret", value: "plum-river-82" },
        press("Enter", "#secret"),
      ],
      expect: [text("Account created")],
    },
  ),
  passes(
    "toggle saves quietly under an old billing warning",
    `<div role=alert style="background:#fdd;padding:8px">
    Your last payment failed. Update your card.</div>${setting(`await fetch("/api/prefs", { method: "PATCH" })`)}`,
    {
      server: { "/api/prefs": { status: 204, ms: 400 } },
      steps: tick,
      expect: [element("#digest", { checked: true })],
    },
  ),
  passes(
    "slow sign-in has no avatar to load",
    app(
      "Log in",
      `go.disabled = true; await post("/api/login");
    history.pushState({}, "", "/home"); view.innerHTML = '<img src="/avatars/9.png" alt=""><h1>Good morning</h1>'`,
    ),
    {
      server: { "/api/login": { ms: 1700, json: { ok: true, mfa_required: false, captcha: null } } },
      steps: enter,
      expect: [url("/home")],
    },
  ),

  neverPasses("sign-in stops at the authenticator code", classic("/session"), {
    server: {
      "/session": { redirect: "/account/step2" },
      "/account/step2": {
        html: `<h1>One more step</h1>
      <form><label>Code from your authenticator app <input name=otp autocomplete=one-time-code></label>
      <button>Continue</button></form>`,
      },
    },
    steps: enter,
    expect: [url("/account*")],
  }),
  neverPasses("Spanish sign-in form returns with an error list", classic("/acceso", "Entrar"), {
    server: {
      "/acceso": {
        html: `<html lang=es><ul class="errorlist nonfield"><li>El correo o la contraseña no son
      correctos.</ul>${classic("/acceso", "Entrar")}`,
      },
    },
    steps: enter,
    expect: [request("/acceso", { method: "POST" })],
  }),
  neverPasses(
    "dashboard bounces to sign-in",
    app(
      "Sign in",
      `await post("/api/login"); const form = view.innerHTML;
    history.pushState({}, "", "/dashboard"); view.innerHTML = "<h1>Dashboard</h1>";
    if (!(await fetch("/api/me")).ok) { history.replaceState({}, "", "/login"); view.innerHTML = form }`,
    ),
    {
      server: { "/api/me": { status: 401, ms: 700 } },
      steps: enter,
      expect: [url("/dashboard")],
    },
  ),
  neverPasses("sign-up address is already taken", classic("/users", "Sign up"), {
    server: {
      "/users": {
        html: `<div id=error_explanation><h2>1 error prohibited this user from being saved:</h2>
      <ul><li>Email has already been taken</ul></div>${classic("/users", "Sign up")}`,
      },
    },
    steps: enter,
    expect: [text("saved")],
  }),
  isUncertain(
    "password change is refused inside a 200",
    app(
      "Change password",
      `await post("/api/password");
    form.reset(); say("Password updated", "color:green")`,
    ),
    {
      server: { "/api/password": { json: { success: false, message: "The new password was used before" } } },
      steps: enter,
      expect: [text("Password updated")],
    },
  ),
  neverPasses(
    "invitation row shows that no seats are left",
    invite(`const answer = await post("/team/invite");
    members.innerHTML += await answer.text()`),
    {
      server: {
        "/team/invite": {
          type: "text/html",
          html: `<li>guest@example.test <span style="color:#d32f2f">Not invited: your plan has no seats left</span>`,
        },
      },
      steps: inviting,
      expect: [text("guest@example.test")],
    },
  ),
  neverPasses(
    "toggle springs back a moment later",
    setting(`const answer = await post("/api/prefs");
    if (!answer.ok) digest.checked = false`),
    {
      server: { "/api/prefs": { status: 403, ms: 1100 } },
      steps: tick,
      expect: [element("#digest", { checked: true })],
    },
  ),
  neverPasses(
    "expired session turns the save into a sign-in page",
    setting(`const answer = await post("/settings");
    if (answer.ok) say("Saved")`),
    {
      server: {
        "/settings": { redirect: "/login?next=/settings" },
        "/login": { html: `<p>Your session has expired.</p>${classic("/session")}` },
      },
      steps: tick,
    },
  ),
  isCaught("profile form has a stale token", classic("/profile", "Update profile"), "http_error", {
    server: { "/profile": { status: 419, html: "<title>Page Expired</title><h1>419 | Page Expired</h1>" } },
    steps: enter,
  }),
  fails(
    "display name is gone after a reload",
    `<h1>Profile</h1><input id=nick value=support aria-label="Display name">
    <button id=go>Save</button><p id=out></p>${on("#go", `await post("/api/profile"); say("Saved")`)}`,
    {
      steps: [fill("#nick", "helpdesk"), click("#go"), { action: "wait", ms: 300 }, { action: "reload" }],
      expect: [element("#nick", { value: "helpdesk" })],
    },
  ),
  neverPasses("mismatched passwords raise a native alert", app("Register", `alert("The passwords do not match")`), {
    steps: enter,
    expect: [element("#email", { value: "member@example.test" })],
  }),
  isUncertain(
    "reset link button is wired to nothing",
    `<h1>Forgot your password?</h1>
    <p>Press the button, then check your inbox.</p><button id=go type=button>Send link</button>`,
    {
      expect: [text("check your inbox")],
    },
  ),
] satisfies Scenario[];
