// Routers, smart-home hubs, printers and hosting panels.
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

const menu = `<table width=100% bgcolor=#dde><tr><td><b>Gateway GX-200</b><td>Status<td>Wireless<td>Firewall<td>Error log</table>`;
const wifi = (
  script: string,
) => `${menu}<h2>Wireless settings</h2><label>Network name <input id=ssid value=Gateway-2G></label>
  <p><font color=red>Warning: wireless devices will be disconnected when you apply changes.</font></p>
  <input type=button id=go value=Apply><div id=out></div>${on("#go", script)}`;
const rename = [fill("#ssid", "Attic"), click("#go")];
const forwarding = `${menu}<h2>Port forwarding</h2><form method=post action=/apply.cgi>
  <label>External port <input id=port name=port></label><input type=submit id=go value="Add rule"></form>`;
const forward = [fill("#port", "8443"), click("#go")];
const hub = (
  label: string,
  script: string,
) => `<header>Nook Hub</header><h1>Devices</h1><ul id=devices><li>Hall lamp: On
  <li>Shed sensor: <span style="color:#c00">Unreachable</span></ul><button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const heating = (script: string, more = "") => `<header>Nook Hub</header><h1>Living room</h1>
  <p>Target <output id=goal>19°C</output></p><button id=go aria-label=Warmer>+</button><div id=out></div>${more}${on("#go", script)}`;
const live = `<script>const bus = new WebSocket("ws://" + location.host + "/api/websocket")</script>`;
const printer = (
  label: string,
  script: string,
) => `<h1>Office laser M40</h1><dl><dt>Black toner<dd style="color:#b60">Low (8%)
  <dt>Tray 2<dd>Empty</dl><button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const zone = (script: string) => `<nav>Hosting › example.test › DNS</nav><h1>Zone editor</h1>
  <table><tbody id=records><tr id=old><td>CNAME<td>legacy<td>www.example.test<tr><td>MX<td>@<td>mail.example.test</tbody></table>
  <input id=sub aria-label=Name><button id=go>Apply change</button><div id=out></div>
  <script>const draw = () => records.insertAdjacentHTML("beforeend", "<tr><td>CNAME<td>" + sub.value + "<td>www.example.test")</script>
  ${on("#go", script)}`;
const addRecord = [fill("#sub", "shop"), click("#go")];
const panel = (
  label: string,
  script: string,
  more = "",
) => `<nav>Sites · Mail · Databases · Backups</nav><h1>example.test</h1>${more}
  <button id=go>${label}</button><div id=out></div>${on("#go", script)}`;
const poll = (path: string) => `let job; do { await sleep(350); job = await (await fetch("${path}")).json() }
  while (job.state === "running");`;

export const homes: Scenario[] = [
  passes(
    "network name is applied with a zero error code",
    wifi(`say("Applying, please wait…"); await post("/cgi-bin/wlan");
    say("Settings applied. Reconnect your devices to " + ssid.value + ".")`),
    {
      server: { "/cgi-bin/wlan": { ms: 1100, json: { error_code: 0, err_msg: "success" } } },
      steps: rename,
      expect: [text("Settings applied"), element("#ssid", { value: "Attic" })],
    },
  ),
  passes(
    "router comes back after failing its health checks",
    `${menu}<h2>Maintenance</h2><button id=go>Restart</button><div id=out></div>
    ${on(
      "#go",
      `if (!confirm("Restart the router now?")) return; await post("/api/reboot"); say("Restarting…");
      for (;;) { await sleep(400); const r = await fetch("/api/ping").catch(() => null); if (r?.ok) break }
      say("Router is back online")`,
    )}`,
    {
      server: { "/api/ping": [{ drop: "at once" }, { status: 503 }, { status: 503 }, { json: { uptime: 2 } }] },
      dialogs: "accept",
      expect: [text("back online")],
    },
  ),
  passes("forwarding rule is listed beside drop counters", forwarding, {
    server: {
      "/apply.cgi": { redirect: "/nat.htm" },
      "/nat.htm": {
        html: `${menu}<h2>Port forwarding</h2><table border=1><tr><th>Port<th>State<th>Errors<th>Dropped
        <tr><td>8443<td>Enabled<td>0<td>0</table><p>Traffic that matches no rule is denied.</p>`,
      },
    },
    steps: forward,
    expect: [text("8443"), text("Enabled")],
  }),
  isWronglyDoubted(
    "tablet is blocked by parental controls",
    `${menu}<h2>Access control</h2><p>Playroom tablet: <span id=access>Allowed</span></p>
    <button id=go>Block</button>${on(
      "#go",
      `await post("/api/clients/4"); access.textContent = "Blocked";
      access.style.color = "red"; go.textContent = "Unblock"`,
    )}`,
    {
      server: { "/api/clients/4": { json: { id: 4, status: "blocked" } } },
      expect: [element("#go", { text: "Unblock" })],
    },
  ),
  passes(
    "plug pairs while another sensor is offline",
    hub(
      "Add device",
      `await post("/api/pairing"); say("Searching…");
    ${poll("/api/pairing/1")} devices.innerHTML += "<li>Kettle plug: Off"; say("Kettle plug paired")`,
    ),
    {
      server: {
        "/api/pairing/1": [
          { json: { state: "running" } },
          { json: { state: "running" } },
          { json: { state: "paired" } },
        ],
      },
      expect: [text("Kettle plug", { within: "#devices" })],
    },
  ),
  passes(
    "thermostat step is acknowledged on the socket",
    heating(
      `bus.onmessage = () => { goal.textContent = "20°C" };
    bus.send(JSON.stringify({ id: 8, target: 20 }))`,
      live,
    ),
    {
      socket: { ms: 250, json: { id: 8, type: "result", success: true, result: null } },
      setup: [{ action: "wait", ms: 400 }],
      expect: [text("20°C")],
    },
  ),
  isWronglyDoubted(
    "power failure alerts are switched on",
    `<h1>Notifications</h1><label><input type=checkbox id=outage> Power failure</label>
    <div id=out role=status></div>${on(
      "#outage",
      `await post("/api/notifications");
      say("You will be notified when the power fails."); await sleep(1500); say("")`,
      "change",
    )}`,
    {
      steps: [{ action: "check", selector: "#outage" }],
      expect: [element("#outage", { checked: true })],
    },
  ),
  passes(
    "test page prints with a toner reminder",
    printer(
      "Print test page",
      `await post("/api/jobs");
    out.innerHTML = '<p>Test page printed</p><p role=alert style="background:#ffe9a8">Toner is low. Order a replacement soon.</p>'`,
    ),
    {
      server: {
        "/api/jobs": {
          ms: 600,
          json: { job: 88, state: "completed", alerts: [{ severity: "warning", code: "toner-low" }] },
        },
      },
      expect: [text("Test page printed")],
    },
  ),
  passes(
    "stuck print job is cancelled",
    printer(
      "Cancel job 87",
      `await post("/api/jobs/87/cancel"); go.remove();
    say("Job 87 cancelled. No jobs in the queue.")`,
    ),
    {
      server: { "/api/jobs/87/cancel": { json: { job: 87, state: "canceled", reason: "job-canceled-by-user" } } },
      expect: [text("No jobs in the queue")],
    },
  ),
  passes(
    "CNAME is added with a propagation note",
    zone(`await post("/api/dns_records"); draw(); sub.value = "";
    say("Record added. It may not be reachable everywhere for up to 24 hours.", "background:#e7f1ff")`),
    {
      server: { "/api/dns_records": { json: { success: true, errors: [], messages: [], result: { id: "r3" } } } },
      steps: addRecord,
      expect: [text("shop", { within: "#records" })],
    },
  ),
  isWronglyDoubted(
    "custom 404 page is stored",
    panel(
      "Save error page",
      `await post("/api/error-pages");
    out.innerHTML = '<div class="alert alert-success" role=alert style="color:#146c43">Error page 404 updated</div>'`,
      `<textarea id=markup aria-label=Content></textarea>`,
    ),
    {
      steps: [fill("#markup", "Sorry, page not found"), click("#go")],
      expect: [text("updated")],
    },
  ),
  passes(
    "mailbox is created after a free-name lookup answers 404",
    panel(
      "Create mailbox",
      `
    if ((await fetch("/api/mailboxes/sales")).ok) return say("Already taken");
    await post("/api/mailboxes"); say("Mailbox sales@example.test created")`,
    ),
    {
      server: {
        "/api/mailboxes/sales": { status: 404 },
        "/api/mailboxes": { status: 201, json: { address: "sales@example.test" } },
      },
      expect: [text("sales@example.test created")],
    },
  ),
  passes(
    "backup log ends with zero failures",
    panel(
      "Back up now",
      `await post("/api/backups"); ${poll("/api/backups/6")}
    out.innerHTML = "<h2>Backup complete</h2><pre>files copied: 1832<br>skipped: 0<br>failed: 0</pre>"`,
    ),
    {
      server: {
        "/api/backups/6": [{ json: { state: "running" } }, { json: { state: "done", copied: 1832, failed: 0 } }],
      },
      expect: [text("Backup complete")],
    },
  ),
  neverPasses(
    "router firmware ignores its own nonzero error code",
    wifi(`await post("/cgi-bin/wlan"); say("Settings applied")`),
    {
      server: { "/cgi-bin/wlan": { json: { error_code: -40401 } } },
      steps: rename,
      expect: [text("Settings applied")],
    },
  ),
  neverPasses(
    "wireless save is answered with the login page",
    wifi(`if ((await post("/cgi-bin/wlan")).ok) say("Settings applied")`),
    {
      server: {
        "/cgi-bin/wlan": { redirect: "/login.htm" },
        "/login.htm": {
          html: `<title>Login</title><form method=post><input type=password name=pw><button>Log in</button></form>`,
        },
      },
      steps: rename,
      expect: [text("Settings applied")],
    },
  ),
  neverPasses("port shows only in the rule it clashes with", forwarding, {
    server: {
      "/apply.cgi": {
        html: `${menu}<h2>Port forwarding</h2><font color=red>The port conflicts with an existing rule.</font>
      <table border=1><tr><th>Service<th>Port<tr><td>Remote management<td>8443</table>`,
      },
    },
    steps: forward,
    expect: [text("8443")],
  }),
  neverPasses(
    "network name stays typed while an alert refuses it",
    wifi(`alert("Invalid SSID: use at least 6 characters.")`),
    {
      steps: rename,
      expect: [element("#ssid", { value: "Attic" })],
    },
  ),
  neverPasses(
    "lock is listed although its pairing times out",
    hub(
      "Add device",
      `await post("/api/pairing");
    devices.innerHTML += "<li>Back door lock"; say("Setting up…"); ${poll("/api/pairing/2")}
    say("The device stopped responding. Move it closer to the hub and start again.")`,
    ),
    {
      server: {
        "/api/pairing/2": [
          { json: { state: "running" } },
          { json: { state: "running" } },
          { json: { state: "timeout" } },
        ],
      },
      expect: [text("Back door lock")],
    },
  ),
  neverPasses(
    "thermostat target springs back to the reported value",
    heating(`goal.textContent = "20°C"; await post("/api/climate");
    goal.textContent = (await (await fetch("/api/climate/state")).json()).target + "°C"`),
    {
      server: { "/api/climate": { status: 202 }, "/api/climate/state": { ms: 800, json: { target: 19 } } },
      expect: [text("20°C")],
    },
  ),
  neverPasses(
    "bridge reports an error inside an array",
    hub(
      "All lights off",
      `await post("/api/groups/0/action");
    devices.firstElementChild.textContent = "Hall lamp: Off"`,
    ),
    {
      server: {
        "/api/groups/0/action": {
          json: [{ error: { type: 1, address: "/groups/0", description: "unauthorized user" } }],
        },
      },
      expect: [text("Hall lamp: Off")],
    },
  ),
  neverPasses(
    "print job is sent and then jams",
    printer(
      "Print test page",
      `await post("/api/jobs"); out.innerHTML = "<p>Job sent</p>";
    ${poll("/api/jobs/89")} out.innerHTML += '<p style="color:#c00">Paper jam in the rear door. Printing stopped.</p>'`,
    ),
    {
      server: {
        "/api/jobs/89": [{ json: { state: "running" } }, { json: { state: "stopped", reasons: ["media-jam"] } }],
      },
      expect: [text("Job sent")],
    },
  ),
  isUncertain(
    "DNS row is removed although the zone is locked",
    zone(`old.remove();
    await fetch("/api/dns_records/r1", { method: "DELETE" })`),
    {
      server: { "/api/dns_records/r1": { status: 423, ms: 300, json: { message: "Zone is locked" } } },
      expect: [text("legacy", { not: true })],
    },
  ),
  neverPasses(
    "certificate page opens with its challenge unmet",
    `<h1>SSL for example.test</h1>
    <form method=post action=/ssl/issue><button id=go>Issue certificate</button></form>`,
    {
      server: {
        "/ssl/issue": { redirect: "/ssl/certificates" },
        "/ssl/certificates": {
          html: `<h1>Certificates</h1><div class="msg-box msg-error" style="border:1px solid #c33;padding:8px">
        Could not issue a certificate for example.test: the domain does not point to this server.</div><p>Self-signed, 2048 bit</p>`,
        },
      },
      expect: [url("/ssl/certificates"), text("example.test")],
    },
  ),
  isCaught(
    "web server restart meets a bad gateway in silence",
    panel(
      "Restart web server",
      `go.disabled = true;
    await post("/api/services/web/restart"); go.disabled = false; say("Last action: restart")`,
    ),
    "request_failed",
    {
      server: { "/api/services/web/restart": { status: 502, ms: 500, html: "<h1>Bad Gateway</h1>" } },
    },
  ),
  fails(
    "runtime switch is forbidden on the plan",
    panel("Use PHP 8.4", `await post("/api/runtime"); say("PHP 8.4 selected")`),
    {
      server: { "/api/runtime": { status: 403, json: { message: "Not in your plan" } } },
      expect: [text("PHP 8.4 selected"), request("/api/runtime", { method: "POST" })],
    },
  ),
];
