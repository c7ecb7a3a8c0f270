// The markup of common component kits.
import {
  CONTENT,
  click,
  element,
  fails,
  fill,
  isCaught,
  neverPasses,
  onClick,
  passes,
  type Scenario,
  saveAnswers,
  text,
} from "../scenario.ts";

const RED = "background:#f8d7da;color:#842029;padding:12px";
const GREEN = "background:#d1e7dd;color:#0f5132;padding:12px";
const TOAST = "position:fixed;right:20px;bottom:20px;padding:14px;background:#323232;color:#fff";
const MODAL = "position:fixed;top:90px;left:30%;width:360px;padding:24px;background:#fff;box-shadow:0 0 0 200vw #0008";
const shows = (html: string, more = "", label = "Save") =>
  onClick(`await post(); add(${JSON.stringify(html)})`, more, label);
const changed = { expect: [{ type: "changed" as const }] };
const SWITCH = `<h1>Alerts</h1><label><input id=go type=checkbox role=switch> Weekly digest</label>`;
const flip = { steps: [click("#go")], expect: [element("#go", { checked: true })] };

export const widgets = [
  neverPasses(
    "Bootstrap danger alert under a loose change check",
    shows(`<div class="alert alert-danger" role=alert style="${RED}">This plan has no seats left.</div>`),
    changed,
  ),
  passes(
    "Bootstrap success alert with the alert role",
    shows(`<div class="alert alert-success" role=alert style="${GREEN}">Profile updated.</div>`),
    changed,
  ),
  neverPasses(
    "MUI helper text rejects the typed value",
    onClick(
      `iban.setAttribute("aria-invalid", "true");
    hint.className += " Mui-error"; hint.style.color = "#d32f2f"; hint.textContent = "Use 22 characters"`,
      `<input id=iban aria-describedby=hint><p id=hint class=MuiFormHelperText-root>Your account number</p>`,
    ),
    { steps: [fill("#iban", "DE12"), click("#go")], expect: [element("#iban", { value: "DE12" })] },
  ),
  passes(
    "MUI snackbar comes and goes",
    onClick(`await post(); const bar = add('<div class=MuiSnackbar-root ' +
    'style="${TOAST}"><div role=alert>Saved</div></div>'); await sleep(700); bar.remove()`),
  ),
  neverPasses(
    "Ant message error comes and goes after the drawer shuts",
    onClick(
      `drawer.remove(); await post();
    const note = add('<div class="ant-message-notice ant-message-error" style="${TOAST}">名称已存在</div>');
    await sleep(900); note.remove()`,
      "<div id=drawer class=ant-drawer>编辑项目</div>",
      "确定",
    ),
    { expect: [element(".ant-drawer", { not: true })] },
  ),
  passes(
    "Ant tag in red is the chosen priority",
    shows(
      `<span class="ant-tag ant-tag-red" style="color:#cf1322;background:#fff1f0">Critical</span>`,
      "",
      "Set priority",
    ),
    { expect: [text("Critical")] },
  ),
  neverPasses(
    "Tailwind red note with no role",
    shows(`<p class="mt-2 text-sm text-red-600" style="color:#dc2626">That subdomain is already taken.</p>`),
    changed,
  ),
  passes(
    "destructive styling on a completed delete",
    onClick(
      `await post("/api/delete"); row.remove();
    add('<div class="toast bg-danger" role=alert style="${RED}">Webhook deleted</div>')`,
      "<p id=row>Order webhook</p>",
      "Delete",
    ),
    { expect: [text("Webhook deleted")] },
  ),
  fails(
    "success toast stays transparent",
    shows("<p>Working on it</p>", `<div class="toast fade" style="${TOAST};opacity:0">Saved</div>`),
  ),
  fails(
    "confirmation sits in a collapsed panel",
    onClick(
      `await post(); inner.textContent = "Saved"`,
      `<div class=collapse style="height:0;overflow:hidden"><p id=inner></p></div>`,
    ),
  ),
  passes("switch stays on after a slow write", `${SWITCH}<script>go.onchange = () => post()</script>`, {
    ...flip,
    ...saveAnswers({ ms: 1200, json: { digest: true } }),
  }),
  neverPasses(
    "switch springs back without a word",
    `${SWITCH}<script>go.onchange = async () => { go.checked = (await (await post()).json()).digest }</script>`,
    { ...flip, ...saveAnswers({ ms: 900, json: { digest: false } }) },
  ),
  neverPasses(
    "error popup opens where any dialog was expected",
    shows(
      `<div class="swal2-popup swal2-icon-error"
    role=dialog aria-modal=true style="${MODAL}"><h2>Oops...</h2><p>Something went wrong!</p><button>OK</button></div>`,
      "",
      "Share",
    ),
    { expect: [{ type: "dialog" }] },
  ),
  passes(
    "delete confirmation opens with a stern warning",
    onClick(
      `add('<div role=alertdialog aria-modal=true ' +
    'style="${MODAL}"><h2>Delete workspace?</h2><p style="color:#dc2626">This action cannot be undone.</p>' +
    '<button>Cancel</button><button>Delete</button></div>')`,
      "",
      "Delete workspace",
    ),
    { expect: [{ type: "dialog", text: "Delete workspace?" }] },
  ),
  neverPasses(
    "web component shows its error in a shadow root",
    onClick(`await post();
    add("<app-alert variant=danger></app-alert>").attachShadow({ mode: "open" }).innerHTML =
    '<div role=alert style="${RED}">Unable to update the address.</div>'`),
    changed,
  ),
  passes(
    "web component shows its success in a shadow root",
    onClick(`await post();
    add("<app-alert variant=success></app-alert>").attachShadow({ mode: "open" }).innerHTML =
    '<div role=alert style="${GREEN}">Saved</div>'`),
  ),
  neverPasses(
    "card frame declines while the order summary appears",
    onClick(
      `say("Order total: 40.00");
    add('<iframe src="/card" width=420 height=120></iframe>')`,
      "",
      "Pay",
    ),
    {
      expect: [text("Order total")],
      server: { "/card": { html: `<p role=alert style="color:#df1b41">Your card was declined.</p>` } },
    },
  ),
  passes(
    "form resets and its required fields are empty again",
    `<h1>Tasks</h1><form id=f><input id=task required>
    <button id=go>Add</button></form><ul id=list></ul><script>f.onsubmit = async (e) => { e.preventDefault();
    await post(); list.innerHTML += "<li>" + task.value; f.reset() }</script>`,
    { steps: [fill("#task", "Order toner"), click("#go")], expect: [text("Order toner", { within: "#list" })] },
  ),
  isCaught(
    "unticked terms box blocks the native form",
    `<h1>Join</h1><form method=post action=/join>
    <label><input type=checkbox name=terms required> I accept the terms</label><button id=go>Join</button></form>`,
    "validation_error",
  ),
  passes(
    "filter reveals rows with failed badges",
    onClick(
      `await fetch("/api/runs?state=failed");
    rows.innerHTML = [41, 44].map((n) => '<tr class=run><td>Run ' + n + '<td><span class="badge bg-danger" ' +
    'style="color:#b00">Failed</span><td>Connection timed out').join("")`,
      "<table><thead><tr><th>Run<th>State<th>Reason<tbody id=rows></table>",
      "Show failed runs",
    ),
    { expect: [element("tr.run", { count: 2 })] },
  ),
  neverPasses(
    "uploaded file is listed with a size error",
    `<h1>Files</h1><input id=pick type=file><script>
    pick.onchange = () => add('<div class="dz-preview dz-error"><span>' + pick.files[0].name +
    '</span><div class=dz-error-message style="${RED}">File is too big. Max filesize: 0MiB.</div></div>')</script>`,
    {
      steps: [
        { action: "upload", selector: "#pick", files: [{ name: "a.txt", contentType: "text/plain", data: "aGk=" }] },
      ],
      expect: [text("a.txt")],
    },
  ),
  passes(
    "old subscription warning is redrawn with the page",
    onClick(
      `await post(); shell.innerHTML += "";
    say("Saved")`,
      `<div id=shell><div class="alert alert-danger" role=alert style="${RED}">Your last payment failed.
    </div>${CONTENT}</div>`,
    ),
  ),
  neverPasses(
    "button spins for good",
    onClick(`go.disabled = true; go.setAttribute("aria-busy", "true");
    go.innerHTML = '<span class=spinner-border role=status></span> Saving…'`),
    changed,
  ),
  passes(
    "corrected field loses its error",
    onClick(
      `await post(); zip.className = "is-valid";
    zip.removeAttribute("aria-invalid"); why.hidden = true; say("Saved")`,
      `<input id=zip class=is-invalid
    aria-invalid=true value=1><div id=why class=invalid-feedback style="color:#dc3545">Invalid postcode</div>`,
    ),
    { steps: [fill("#zip", "10115"), click("#go")] },
  ),
  isCaught(
    "Blazor error bar slides in",
    onClick(
      `document.getElementById("blazor-error-ui").style.display = "block"`,
      `<div id=blazor-error-ui style="display:none;position:fixed;bottom:0;background:lightyellow;padding:12px">
    An unhandled error has occurred. <a href="" class=reload>Reload</a></div>`,
    ),
    "error_message",
  ),
] satisfies Scenario[];
