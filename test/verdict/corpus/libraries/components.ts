// Single-page apps in the manner of the common component libraries.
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
  type Scenario,
  text,
} from "../scenario.ts";

const app = (main: string) => `<title>Console</title><style>
  td { padding: 6px 14px } label { display: block; margin: 8px 0 }
  .MuiSnackbar-root { position: fixed; left: 24px; bottom: 24px } .MuiAlert-root { padding: 12px 16px; border-radius: 4px }
  .MuiAlert-colorSuccess { background: #edf7ed; color: #1e4620 } .MuiAlert-colorError { background: #fdeded; color: #5f2120 }
  .MuiSnackbarContent-root { background: #323232; color: #fff; padding: 14px } .Mui-error { color: #d32f2f }
  .MuiSkeleton-root { display: block; height: 18px; width: 260px; margin: 8px 0; background: #e3e3e3; animation: pulse 1s infinite }
  @keyframes pulse { 50% { opacity: .4 } }
  .ant-message { position: fixed; top: 8px; left: 40%; padding: 9px 12px; background: #fff; box-shadow: 0 3px 12px #0003 }
  .ant-drawer { position: fixed; inset: 0 0 0 auto; width: 340px; padding: 24px; background: #fff; box-shadow: -4px 0 12px #0003;
    transition: transform .3s } .ant-form-item-explain-error, .ant-tag-error { color: #ff4d4f }
  .modal, .overlay { position: fixed; inset: 0; background: #0007; display: grid; place-items: center }
  .modal-content, .overlay > div { background: #fff; padding: 24px; border-radius: 8px }
  .toast, [data-sonner-toaster] { position: fixed; right: 24px; bottom: 24px; padding: 14px; margin: 0; list-style: none;
    background: #fff; border: 1px solid #ccc } .toast.text-bg-success { background: #198754; color: #fff }
  .invalid-feedback { display: none; color: #dc3545 } .is-invalid ~ .invalid-feedback { display: block }
  .text-red-600, .text-destructive { color: #dc2626 } .bg-red-50 { background: #fef2f2; padding: 12px }
  </style><div id=root><nav>Home · Projects · Team · Settings</nav><main id=main>${main}</main></div><script>
  const brief = (html, ms) => { const node = add(html); setTimeout(() => node.remove(), ms); return node };
  const snackbar = (kind, words, ms = 4000) => brief('<div class=MuiSnackbar-root role=presentation><div role=alert class="' +
    (kind ? 'MuiAlert-root MuiAlert-color' + kind : 'MuiSnackbarContent-root') + '">' + words + '</div></div>', ms);
  const antMessage = (kind, words, ms = 3000) => brief('<div class=ant-message><div class="ant-message-custom-content ant-message-' +
    kind + '"><span role=img aria-label="' + (kind === "error" ? "close" : "check") + '-circle" style="color:' +
    (kind === "error" ? "#ff4d4f" : "#52c41a") + '">●</span> <span>' + words + '</span></div></div>', ms);
  const sonner = (kind, words) => brief('<ol data-sonner-toaster aria-live=polite><li data-sonner-toast data-type=' + kind + '>' +
    words + '</li></ol>', 4000).firstChild;
  </script>`;
const settings = (script: string) =>
  app(`<h1>Workspace</h1><label>Name <input id=field class=MuiInputBase-input value=Studio></label><p id=helper></p>
  <button id=go class=MuiButton-root>Save</button>`) + on("#go", script);
const enter = (value: string) => [fill("#field", value), click("#go")];
const drawer = (script: string) =>
  app(`<h1>Members</h1><button id=opens class=ant-btn>Add member</button><table><tbody id=rows class=ant-table-tbody>
  <tr><td>owner@example.test<td>Active</tr><tr><td>temp@example.test<td><span class="ant-tag ant-tag-error">Invite expired</span></tr>
  </tbody></table>`) +
  `<div id=panel class=ant-drawer role=dialog aria-label="New member" hidden><label>Email <input id=field class=ant-input></label>
  <div id=helper></div><button id=go class="ant-btn ant-btn-primary">Submit</button></div>
  <script>const shut = async () => { panel.style.transform = "translateX(100%)"; await sleep(300); panel.hidden = true }</script>` +
  on("#opens", "panel.hidden = false") +
  on("#go", script);
const invite = { setup: [click("#opens")], steps: enter("editor@example.test") };
const tasks = (script: string) =>
  app(
    `<h1>Tasks</h1><ul id=list><li>Order toner</li></ul><input id=field aria-label="New task"><button id=go>Add</button>`,
  ) +
  on(
    "#go",
    `const row = document.createElement("li"); row.textContent = field.value; field.value = ""; list.append(row); ${script}`,
  );
const toggle = (script: string) =>
  app(`<h1>Notifications</h1><p>Email me when a build fails
  <button id=go role=switch aria-checked=false data-state=unchecked aria-label="Build emails">Off</button></p>`) +
  on(
    "#go",
    `const set = (yes) => { go.setAttribute("aria-checked", yes); go.dataset.state = yes ? "checked" : "unchecked";
    go.textContent = yes ? "On" : "Off" }; set(true); ${script}`,
  );
const inline = (script: string) =>
  app(
    `<h1>Boards</h1><div id=cell><span id=caption>Roadmap</span><input id=field aria-label=Title hidden></div><p id=out></p>`,
  ) +
  on("#caption", "caption.hidden = true; field.hidden = false; field.focus()", "dblclick") +
  `<script>field.onkeydown = async (event) => { if (event.key !== "Enter") return;
  caption.textContent = field.value; field.hidden = true; caption.hidden = false; ${script} }</script>`;
const rename: Scenario["steps"] = [
  { action: "dblclick", selector: "#caption" },
  fill("#field", "Launch plan"),
  press("Enter", "#field"),
];
const removal = (script: string) =>
  app(
    `<h1>Projects</h1><ul id=list><li>Website</li><li id=old>Old prototype <button id=opens>Delete</button></li></ul>`,
  ) +
  `<div id=portal class=overlay style="display:none"><div role=alertdialog aria-label="Delete project" data-state=open>
  <h2>Delete this project?</h2><p class=text-destructive>This cannot be undone.</p><button id=go>Delete</button></div></div>` +
  on("#opens", `portal.style.display = ""; root.setAttribute("aria-hidden", "true")`) +
  on("#go", `portal.remove(); root.removeAttribute("aria-hidden"); ${script}`);
const confirmRemoval = [click("#opens"), click("#go")];
const modal = (script: string) =>
  app("<h1>Addresses</h1><ul id=list><li>Head office</li></ul>") +
  `<div id=box class="modal show" role=dialog aria-label="New address"><div class=modal-content>
  <label>Label <input id=field class=form-control></label><div><input id=zip class=form-control aria-label=Postcode value=1011>
  <div class=invalid-feedback>Enter a valid postcode.</div></div><button id=go class="btn btn-primary">Save</button></div></div>` +
  on("#go", script);
const report = (script: string) =>
  app("<h1>Reports</h1><button id=go role=tab>Usage</button><section id=panel role=tabpanel>Pick a report.</section>") +
  on(
    "#go",
    `go.setAttribute("aria-selected", "true");
  panel.innerHTML = '<h2>Monthly usage</h2><div id=figures>' + '<span class=MuiSkeleton-root></span>'.repeat(3) + '</div>'; ${script}`,
  );
const virtual = (script: string, label: string) =>
  app(`<h1>Jobs</h1><button id=go>${label}</button><div id=port style="height:240px;overflow:auto">
  <div id=track style="position:relative"></div></div>`) +
  `<script>let jobs = Array.from({ length: 800 }, (_, n) => "Job " + (n + 1) + (n % 7 === 3 ? " · Failed" : " · Done"));
  const draw = () => { const first = Math.floor(port.scrollTop / 30); track.style.height = jobs.length * 30 + "px";
    track.innerHTML = jobs.slice(first, first + 9).map((job, n) => '<div role=row class="' + (/Failed/.test(job) ? "text-red-600" : "") +
      '" style="position:absolute;top:' + (first + n) * 30 + 'px">' + job + '</div>').join("") };
  port.onscroll = draw; draw()</script>` +
  on("#go", script);

export const components: Scenario[] = [
  passes(
    "MUI snackbar comes and goes",
    settings(`go.disabled = true; await post(); go.disabled = false;
    snackbar("Success", "Changes saved", 1200)`),
    {
      server: { "/api/save": { ms: 500 } },
      steps: enter("Atelier"),
      expect: [text("Changes saved")],
    },
  ),
  passes(
    "MUI save logs a development warning to the console",
    settings(
      `await post("/api/graphql"); console.error("Warning: list children need a unique key."); snackbar("", "Workspace renamed")`,
    ),
    {
      server: { "/api/graphql": { json: { data: { renameWorkspace: { name: "Atelier", userErrors: [] } } } } },
      steps: enter("Atelier"),
      expect: [text("Workspace renamed"), element("#field", { value: "Atelier" })],
    },
  ),
  isWronglyDoubted(
    "MUI skeletons give way to figures with an error rate",
    report(`const usage = await (await fetch("/api/usage")).json();
    figures.innerHTML = '<p>Requests: ' + usage.requests + '</p><p>Error rate: <span class=text-red-600>0.4%</span></p>'`),
    {
      server: { "/api/usage": { ms: 1400, json: { requests: 9120, errorRate: 0.004 } } },
      expect: [text("Monthly usage"), text("Requests: 9120")],
    },
  ),
  passes(
    "Ant drawer slides away and the table is redrawn",
    drawer(`await post("/api/members"); antMessage("success", "Member added"); await shut(); await fetch("/api/members/list");
      rows.innerHTML = rows.innerHTML + "<tr><td>" + field.value + "<td>Invited</tr>"`),
    {
      ...invite,
      server: { "/api/members": { status: 201, ms: 300 } },
      expect: [text("editor@example.test", { within: "#rows" })],
    },
  ),
  passes(
    "Ant message in Chinese over an envelope with code 0",
    settings(`await post(); antMessage("success", "保存成功")`),
    {
      server: { "/api/save": { json: { code: 0, errorMessage: "", success: true, data: null } } },
      steps: enter("Atelier"),
      expect: [text("保存成功")],
    },
  ),
  passes(
    "optimistic task is confirmed",
    tasks(`row.style.opacity = 0.5; await post("/api/tasks"); row.style.opacity = 1`),
    {
      server: { "/api/tasks": { status: 201, ms: 900, json: { id: 2 } } },
      steps: enter("Fix broken printer"),
      expect: [text("Fix broken printer", { within: "#list" }), element("#list li", { count: 2 })],
    },
  ),
  isWronglyDoubted(
    "Radix switch for failure emails stays on",
    toggle(`await post("/api/preferences");
    sonner("success", "We will email you when a build fails")`),
    {
      server: { "/api/preferences": { ms: 300, json: { notifyOnFailure: true } } },
      expect: [element("#go[aria-checked=true]")],
    },
  ),
  passes(
    "shadcn alert dialog deletes a project",
    removal(`await post("/api/projects/2/delete"); old.remove();
    sonner("default", "Project deleted <button>Undo</button>")`),
    {
      steps: confirmRemoval,
      expect: [text("Old prototype", { not: true }), text("Project deleted")],
    },
  ),
  passes(
    "inline title is saved after a pause",
    inline(`out.textContent = "Saving…"; await sleep(700); await post("/api/boards/1");
    out.textContent = "All changes saved"`),
    {
      steps: rename,
      expect: [text("Launch plan"), text("All changes saved")],
    },
  ),
  passes(
    "Bootstrap modal closes into a toast with role alert",
    modal(`await post("/api/addresses"); list.insertAdjacentHTML("beforeend", "<li>" + field.value + "</li>"); box.remove();
      brief('<div class="toast show text-bg-success" role=alert aria-live=assertive>Address added</div>', 5000)`),
    { steps: enter("Warehouse"), expect: [element("#box", { not: true }), text("Warehouse", { within: "#list" })] },
  ),
  isWronglyDoubted(
    "virtual list jumps to its end past old failed jobs",
    virtual("port.scrollTop = port.scrollHeight", "Jump to last"),
    {
      expect: [text("Job 800")],
    },
  ),
  passes(
    "Tailwind search aborts its stale request",
    app(`<h1>Files</h1><input id=field type=search aria-label=Search><ul id=list></ul>`) +
      `<script>let last; field.oninput = async () => { last?.abort(); last = new AbortController();
      try { const reply = await fetch("/api/search?q=" + field.value, { signal: last.signal });
        list.innerHTML = (await reply.json()).map((file) => "<li>" + file + "</li>").join("") } catch {} }</script>`,
    {
      server: { "/api/search": { ms: 700, json: ["Budget draft", "Budget final"] } },
      steps: [fill("#field", "bu"), fill("#field", "budget")],
      expect: [text("Budget final"), element("#list li", { count: 2 })],
    },
  ),
  passes(
    "MUI helper error clears once the name is valid",
    settings(`const empty = !field.value; field.setAttribute("aria-invalid", empty); helper.className = empty ? "Mui-error" : "";
      helper.textContent = empty ? "Name is required" : ""; if (empty) return; await post(); snackbar("Success", "Changes saved")`),
    {
      setup: enter(""),
      steps: enter("Atelier"),
      expect: [text("Changes saved"), text("Name is required", { not: true })],
    },
  ),

  neverPasses(
    "optimistic task vanishes when the server refuses",
    tasks(`if (!(await post("/api/tasks")).ok) row.remove()`),
    {
      server: { "/api/tasks": { status: 500, ms: 1200 } },
      steps: enter("Book venue"),
      expect: [text("Book venue")],
    },
  ),
  neverPasses(
    "optimistic task stays, marked as unsynced, after the socket refuses it",
    tasks(`const line = new WebSocket("ws://" + location.host); line.onopen = () => line.send(JSON.stringify({ add: row.textContent }));
      line.onmessage = () => row.insertAdjacentHTML("beforeend",
        ' <small class=text-red-600>Not synced. <button>Retry</button></small>')`),
    {
      socket: { ms: 600, json: { type: "nack", reason: "read_only" } },
      steps: enter("Book venue"),
      expect: [text("Book venue")],
    },
  ),
  isUncertain(
    "MUI snackbar celebrates a GraphQL error",
    settings(`await post("/api/graphql"); snackbar("Success", "Changes saved")`),
    {
      server: {
        "/api/graphql": { json: { data: null, errors: [{ message: "Not authorised", path: ["renameWorkspace"] }] } },
      },
      steps: enter("Atelier"),
      expect: [text("Changes saved")],
    },
  ),
  neverPasses(
    "MUI plain snackbar says the app is offline",
    settings(`snackbar("", "You are offline. Changes cannot be saved right now.")`),
    { steps: enter("Atelier"), expect: [element(".MuiSnackbar-root"), element("#field", { value: "Atelier" })] },
  ),
  neverPasses(
    "MUI skeletons stay after the data request fails",
    report(`const reply = await fetch("/api/usage");
    if (reply.ok) figures.textContent = "Requests: 9120"`),
    {
      server: { "/api/usage": { status: 503, ms: 600 } },
      expect: [text("Monthly usage")],
    },
  ),
  neverPasses(
    "Ant drawer closes although the envelope carries an error",
    drawer(
      `const reply = await (await post("/api/members")).json(); shut(); if (reply.code) antMessage("error", reply.msg, 1500)`,
    ),
    {
      ...invite,
      server: { "/api/members": { ms: 300, json: { code: 40012, msg: "Seat limit reached", data: null } } },
      expect: [element("#panel", { not: true })],
    },
  ),
  neverPasses(
    "Ant form repeats the address in its field error",
    drawer(`field.setAttribute("aria-invalid", "true");
      helper.innerHTML = '<div role=alert class=ant-form-item-explain-error>' + field.value + ' is outside your organisation</div>'`),
    { ...invite, expect: [text("editor@example.test")] },
  ),
  fails("Radix switch springs back", toggle(`if (!(await post("/api/preferences")).ok) set(false)`), {
    server: { "/api/preferences": { status: 403, ms: 600 } },
    expect: [element("#go[aria-checked=true]")],
    timeoutSec: 2.5,
  }),
  neverPasses(
    "deleted project returns with the refetch",
    removal(`const row = old; row.remove(); await post("/api/projects/2/delete");
      if ((await (await fetch("/api/projects")).json()).includes("Old prototype")) list.append(row)`),
    {
      server: {
        "/api/projects/2/delete": { ms: 400 },
        "/api/projects": { ms: 500, json: ["Website", "Old prototype"] },
      },
      steps: confirmRemoval,
      expect: [text("Old prototype", { not: true })],
    },
  ),
  neverPasses(
    "inline title looks edited and its delayed autosave conflicts",
    inline(
      `await sleep(1000); const reply = await post("/api/boards/1"); if (!reply.ok) console.error("autosave", reply.status)`,
    ),
    {
      server: { "/api/boards/1": { status: 409, json: { error: "stale version" } } },
      steps: rename,
      expect: [text("Launch plan")],
    },
  ),
  neverPasses(
    "error boundary replaces the list, so the row is gone",
    removal(`main.innerHTML = '<div class=bg-red-50><h2>Something went wrong</h2><button>Reload</button></div>';
      console.error(new TypeError("project is undefined"))`),
    { steps: confirmRemoval, expect: [text("Old prototype", { not: true })] },
  ),
  isCaught(
    "Bootstrap modal marks the postcode invalid",
    modal(`zip.classList.add("is-invalid"); zip.setAttribute("aria-invalid", "true")`),
    "validation_error",
    { steps: enter("Warehouse") },
  ),
  neverPasses(
    "promise toast over a virtual list turns from queued to an error",
    virtual(
      `jobs.unshift("Job 801 · Queued"); draw(); const toast = sonner("loading", "Starting job…");
      const reply = await (await post("/api/jobs")).json(); toast.dataset.type = "error"; toast.textContent = reply.message`,
      "Run job",
    ),
    {
      server: { "/api/jobs": { ms: 900, json: { started: false, message: "No build minutes left this month" } } },
      expect: [text("Job 801")],
    },
  ),
];
