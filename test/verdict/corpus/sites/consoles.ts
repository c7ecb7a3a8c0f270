// Developer consoles, dashboards, CI, AI chat and background jobs.
import {
  click,
  element,
  fails,
  fill,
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

const panel = (brand: string, body: string): string => `<title>${brand}</title>
<style>
  body { margin: 0; background: #14171c; color: #e4e7ec } a { color: #8ab4f8 }
  nav { position: fixed; inset: 0 auto 0 0; width: 150px; padding: 16px; background: #1d222a }
  main { margin-left: 200px; padding: 12px } input, textarea, select, button { font: inherit; padding: 6px 10px }
  td, th { padding: 6px 16px; text-align: left } pre { background: #0a0c0f; padding: 12px; white-space: pre-wrap }
  .r { color: #ff7b72 } .g { color: #56d364 }
</style>
<script>const $ = (selector) => document.querySelector(selector)</script>
<nav><b>${brand}</b><p>Projects</p><p>Usage</p><p>Members</p></nav><main>${body}</main>`;

const chat = (script: string): string =>
  panel(
    "Parley",
    `<h1>New chat</h1><div id=thread role=log></div>
    <form id=composer><input id=ask size=60 aria-label=Message> <button id=send>Send</button></form>
    <script>const bubble = (who, words) => { const line = document.createElement("p");
      line.className = who; line.textContent = words; $("#thread").append(line); return line }</script>
    ${on("#composer", `const question = $("#ask").value; $("#ask").value = ""; bubble("user", question); ${script}`, "submit")}`,
  );

export const consoles: Scenario[] = [
  neverPasses(
    "a deployment starts and its third poll reports failure",
    panel(
      "Shipyard",
      `<h1>storefront</h1><button id=deploy>Deploy main</button><p id=started></p><p id=phase></p>
      ${on(
        "#deploy",
        `await post("/api/deployments"); $("#started").textContent = "Deployment #212 created";
        for (;;) { const job = await (await fetch("/api/deployments/212")).json();
          $("#phase").textContent = job.label; $("#phase").setAttribute("aria-busy", job.status === "running");
          if (job.status !== "running") { $("#phase").className = "r"; break } await sleep(350) }`,
      )}`,
    ),
    {
      server: {
        "/api/deployments": { status: 202, json: { id: 212 } },
        "/api/deployments/212": [
          { json: { status: "running", label: "Installing…" } },
          { json: { status: "running", label: "Building…" } },
          { json: { status: "failed", label: "Build failed with exit code 1" } },
        ],
      },
      steps: [click("#deploy")],
      expect: [text("Deployment #212")],
    },
  ),
  neverPasses(
    "a chat answer breaks off with an error event",
    chat(`const reply = bubble("assistant", ""); const raw = await (await post("/api/completions", { question })).text();
      for (const line of raw.split("\\n").filter((line) => line.startsWith("data: "))) { const part = JSON.parse(line.slice(6)); await sleep(120);
        if (part.delta) reply.textContent += part.delta;
        else bubble("r", "The model is overloaded and could not finish this response.") }`),
    {
      server: {
        "/api/completions": {
          type: "text/event-stream",
          html: `data: {"delta":"Here is "}\n\ndata: {"delta":"a summary of the"}\n\nevent: error\ndata: {"error":{"type":"overloaded"}}\n\n`,
        },
      },
      steps: [fill("#ask", "Summarise the release notes"), press("Enter", "#ask")],
      expect: [element(".assistant")],
    },
  ),
  neverPasses(
    "a batched call refuses to add the variable",
    panel(
      "Shipyard",
      `<h1>Environment</h1><ul id=vars><li>NODE_ENV</ul><input id=key aria-label=Key> <button id=addVar>Add</button>
      ${on(
        "#addVar",
        `const key = $("#key").value; await post("/api/trpc/project.touch,env.create?batch=1", { key });
        $("#vars").insertAdjacentHTML("beforeend", "<li>" + key); $("#key").value = ""`,
      )}`,
    ),
    {
      server: {
        "/api/trpc/project.touch,env.create": {
          json: [
            { result: { data: { touched: true } } },
            { error: { message: "Viewers may not edit variables", code: -32003 } },
          ],
        },
      },
      steps: [fill("#key", "CACHE_TTL"), click("#addVar")],
      expect: [text("CACHE_TTL")],
    },
  ),
  neverPasses(
    "a merge mutation returns user errors under its data",
    panel(
      "Forge",
      `<h1>Tidy the cache layer #48</h1><p id=state>Open</p><button id=merge>Merge</button>
      ${on(
        "#merge",
        `const answer = await (await post("/graphql", { query: "mutation { mergeRequestAccept(id: 48) { mergeRequest { id } errors } }" })).json();
        if (answer.data) { $("#state").textContent = "Merged"; $("#merge").remove() }`,
      )}`,
    ),
    {
      server: {
        "/graphql": {
          json: { data: { mergeRequestAccept: { mergeRequest: null, errors: ["Branch cannot be merged"] } } },
        },
      },
      steps: [click("#merge")],
      expect: [text("Merged")],
    },
  ),
  neverPasses(
    "a restart over a socket is denied",
    panel(
      "Fleet",
      `<h1>worker-3</h1><button id=restart disabled>Restart</button><pre id=term>Connected.</pre>
      <script>const line = new WebSocket("ws://" + location.host + "/control"); line.onopen = () => $("#restart").disabled = false;
        line.onmessage = ({ data }) => { const { error } = JSON.parse(data);
          if (error) $("main").insertAdjacentHTML("beforeend", "<p class=r>" + error.message) }</script>
      ${on("#restart", `line.send(JSON.stringify({ id: 1, method: "restart" })); $("#term").textContent += " Restart requested."`)}`,
    ),
    {
      socket: {
        ms: 800,
        json: { id: 1, error: { code: 403, message: "Permission denied: the operator role is required" } },
      },
      steps: [click("#restart")],
      expect: [text("Restart requested")],
    },
  ),
  neverPasses(
    "the new route of a dashboard cannot load its script",
    panel(
      "Gauge",
      `<div id=view><h1>Overview</h1><a id=latency href=/boards/latency>Latency board</a></div>
      ${on(
        "#latency",
        `history.pushState({}, "", "/boards/latency"); $("#view").innerHTML = "";
        (await import("/assets/board-4f2a.js")).draw($("#view"))`,
      )}`,
    ),
    { steps: [click("#latency")], expect: [url("/boards/latency")] },
  ),
  isUncertain(
    "re-run does nothing beside an older passed run",
    panel(
      "Pipeline",
      `<h1>Runs</h1><table><tr><td>#90<td>main<td class=r>Stopped<td><button id=rerun data-action=rerun>Re-run</button>
      <tr><td>#89<td>main<td class=g>Passed<td></table>
      <script>document.addEventListener("click", ({ target }) => { if (target.dataset.action === "re-run") post("/api/runs/90/rerun") })</script>`,
    ),
    { steps: [click("#rerun")], expect: [text("Passed")] },
  ),
  neverPasses(
    "a revoked key leaves the list though every try is throttled",
    panel(
      "Keyring",
      `<h1>API keys</h1><table><tr><td>production<td><tr id=old><td>old-laptop<td><button id=revoke>Revoke</button></table>
      ${on(
        "#revoke",
        `$("#old").remove();
        for (let tries = 0; tries < 3; tries++) { if ((await fetch("/api/keys/7", { method: "DELETE" })).ok) break; await sleep(250) }`,
      )}`,
    ),
    {
      server: { "/api/keys/7": { status: 429, json: { message: "Slow down" } } },
      steps: [click("#revoke")],
      expect: [text("old-laptop", { not: true })],
    },
  ),
  neverPasses(
    "a migration in the query console ends in a database error",
    panel(
      "Tables",
      `<h1>SQL editor</h1><textarea id=sql rows=3 cols=70 aria-label=Query></textarea><p><button id=run>Run</button><div id=result></div>
      ${on(
        "#run",
        `const output = await (await post("/api/sql", { sql: $("#sql").value })).text();
        $("#result").innerHTML = "<p>Query finished in 14 ms</p><pre class=r></pre>"; $("#result pre").textContent = output`,
      )}`,
    ),
    {
      server: { "/api/sql": { type: "text/plain", html: `ERROR:  relation "order" does not exist` } },
      steps: [fill("#sql", `alter table "order" add note text`), click("#run")],
      expect: [text("Query finished")],
    },
  ),
  neverPasses(
    "an import completes with none of its rows",
    panel(
      "Loader",
      `<h1>Import devices.csv</h1><button id=start>Start import</button><div id=result></div>
      ${on(
        "#start",
        `const job = await (await post("/api/imports")).json();
        $("#result").innerHTML = "<h2>Import complete</h2><p>" + job.imported + " rows imported, " + job.failed + " rows failed</p>"`,
      )}`,
    ),
    {
      server: { "/api/imports": { ms: 600, json: { state: "complete", imported: 0, failed: 240 } } },
      steps: [click("#start")],
      expect: [text("Import complete")],
    },
  ),
  neverPasses(
    "scaling a service is refused by a toast in a shadow root",
    panel(
      "Fleet",
      `<h1>api-gateway</h1><label>Replicas <input id=replicas type=number value=2></label> <button id=apply>Apply</button><x-notices></x-notices>
      <script>customElements.define("x-notices", class extends HTMLElement { root = this.attachShadow({ mode: "open" });
        show(words) { this.root.innerHTML = '<div style="position:fixed;right:20px;bottom:20px;padding:14px;background:#a61b1b;color:#fff">' + words + "</div>";
          setTimeout(() => this.root.innerHTML = "", 1200) } })</script>
      ${on(
        "#apply",
        `const { cpuLeft } = await (await fetch("/api/quota")).json();
        if (cpuLeft < $("#replicas").value - 2) return $("x-notices").show("Unable to scale: CPU quota exceeded"); await post("/api/scale")`,
      )}`,
    ),
    {
      server: { "/api/quota": { json: { cpuLeft: 1 } } },
      steps: [fill("#replicas", "8"), click("#apply")],
      expect: [element("#replicas", { value: "8" })],
    },
  ),
  neverPasses(
    "creating a webhook reaches a proxy's error page at the right address",
    panel(
      "Forge",
      `<h1>New webhook</h1><form method=post action=/settings/hooks><input id=label name=label aria-label=Label> <button id=create>Create</button></form>`,
    ),
    {
      server: {
        "/settings/hooks": { status: 502, ms: 400, type: "text/plain", html: "upstream connect reset before headers" },
      },
      steps: [fill("#label", "build-events"), click("#create")],
      expect: [url("/settings/hooks")],
    },
  ),
  fails(
    "a domain's verified badge is in the page but never shown",
    panel(
      "Shipyard",
      `<h1>Domains</h1><p>shop domain <span id=badge class=g style="opacity:0">Verified</span></p>
      <button id=check>Check DNS</button><p id=when></p>
      ${on(
        "#check",
        `const { found } = await (await post("/api/domains/check")).json();
        $("#badge").style.opacity = found ? 1 : 0; $("#when").textContent = "Unverified, checked just now"`,
      )}`,
    ),
    {
      server: { "/api/domains/check": { json: { found: false } } },
      steps: [click("#check")],
      expect: [text("Verified")],
    },
  ),
  neverPasses(
    "an alert rule is stored by a request that dies halfway",
    panel(
      "Gauge",
      `<h1>New alert rule</h1><input id=rule aria-label=Name> <button id=keep>Create rule</button><h2 id=title></h2><p id=phase></p>
      ${on(
        "#keep",
        `$("#title").textContent = $("#rule").value; $("#phase").textContent = "Creating…"; $("#keep").disabled = true;
        const made = await (await post("/api/rules")).json(); $("#phase").textContent = "Active as rule " + made.id`,
      )}`,
    ),
    {
      server: { "/api/rules": { drop: "midway" } },
      steps: [fill("#rule", "Disk nearly full"), click("#keep")],
      expect: [text("Disk nearly full")],
    },
  ),

  isWronglyDoubted(
    "the assistant explains an error message",
    chat(`const reply = bubble("assistant", ""); const { answer } = await (await post("/api/completions", { question })).json();
      for (const word of answer.split(" ")) { reply.textContent += word + " "; await sleep(35) }`),
    {
      server: {
        "/api/completions": {
          ms: 300,
          json: {
            answer:
              "That error means the connection failed because nothing was listening on the port. Start the database and try again.",
            finish_reason: "stop",
          },
        },
      },
      steps: [fill("#ask", "What does Error: connection refused mean?"), press("Enter", "#ask")],
      expect: [element(".assistant", { text: "Start the database" })],
    },
  ),
  isWronglyDoubted(
    "a build passes with warnings in its log",
    panel(
      "Pipeline",
      `<h1>storefront</h1><button id=run>Run pipeline</button><h2 id=result></h2><pre id=log></pre>
      ${on(
        "#run",
        `const run = await (await post("/api/runs")).json();
        for (const line of run.log) { $("#log").textContent += line + "\\n"; await sleep(180) }
        $("#result").className = "g"; $("#result").textContent = "Pipeline passed"`,
      )}`,
    ),
    {
      server: {
        "/api/runs": {
          json: {
            conclusion: "success",
            log: [
              "warn: a dependency is deprecated",
              "lint: 0 errors, 3 warnings",
              "✓ shows an error when payment fails",
              "Tests: 84 passed, 0 failed",
            ],
          },
        },
      },
      steps: [click("#run")],
      expect: [text("Pipeline passed")],
    },
  ),
  passes(
    "an issue in the error tracker is resolved",
    panel(
      "Tracer",
      `<h1>Issues</h1><div id=issue><h2>TypeError: Cannot read properties of undefined</h2><p>212 events</p></div>
      <button id=resolve>Resolve</button><p id=toast role=status></p>
      ${on(
        "#resolve",
        `const issue = await (await fetch("/api/issues/61", { method: "PUT" })).json();
        $("#toast").textContent = "Issue marked as resolved"; $("#issue").insertAdjacentHTML("beforeend", "<p class=g>✓ " + issue.status); $("#resolve").textContent = "Reopen"`,
      )}`,
    ),
    {
      server: {
        "/api/issues/61": {
          json: { id: 61, status: "resolved", level: "error", title: "TypeError: Cannot read properties of undefined" },
        },
      },
      steps: [click("#resolve")],
      expect: [text("resolved")],
    },
  ),
  passes(
    "the log viewer is narrowed to errors",
    panel(
      "Gauge",
      `<h1>Logs</h1><input id=query aria-label=Query><p id=count>1,204 lines</p><table id=lines><tr><td>10:02:11<td>INFO<td>Listening</table>
      ${on(
        "#query",
        `if (!$("#query").value) return; const { hits } = await (await post("/api/logs/search")).json(); $("#count").textContent = hits.length + " matching lines";
        $("#lines").innerHTML = hits.map((hit) => "<tr><td>" + hit.at + "<td class=r>ERROR<td>" + hit.message).join("")`,
        "change",
      )}`,
    ),
    {
      server: {
        "/api/logs/search": {
          json: {
            timed_out: false,
            shards: { successful: 4, failed: 0 },
            hits: [
              { at: "09:14:02", level: "error", message: "Failed to send digest" },
              { at: "09:40:55", level: "error", message: "Upstream timed out" },
            ],
          },
        },
      },
      steps: [fill("#query", "level:error"), press("Enter", "#query")],
      expect: [text("2 matching lines")],
    },
  ),
  passes(
    "an export is polled until its file exists",
    panel(
      "Loader",
      `<h1>Exports</h1><button id=start>Export orders</button><div id=result></div>
      ${on(
        "#start",
        `await post("/api/exports"); $("#result").innerHTML = "<progress></progress> Preparing";
        while (!(await fetch("/api/exports/19/file")).ok) await sleep(400);
        $("#result").innerHTML = 'Export ready: <a href="/api/exports/19/file" download>orders.csv</a>'`,
      )}`,
    ),
    {
      server: {
        "/api/exports": { status: 202, json: { id: 19 } },
        "/api/exports/19/file": [{ status: 404 }, { status: 404 }, { type: "text/csv", html: "id,total\n1,20\n" }],
      },
      steps: [click("#start")],
      expect: [text("Export ready")],
    },
  ),
  passes(
    "a new key is shown once with a stern caution",
    panel(
      "Keyring",
      `<h1>API keys</h1><button id=create>Create key</button>
      <dialog id=reveal><h2>Key created</h2><code>demo-0000-0000</code>
        <p role=alert style="background:#fff3cd;color:#664d03;padding:8px">Warning: copy this key now. You won’t be able to see it again.</p><button>Done</button></dialog>
      ${on("#create", `await post("/api/keys"); $("#reveal").showModal()`)}`,
    ),
    {
      server: { "/api/keys": { status: 201, json: { id: 8 } } },
      steps: [click("#create")],
      expect: [text("Key created")],
    },
  ),
  passes(
    "a flag is switched on beside a live metrics stream",
    panel(
      "Toggles",
      `<h1>new-checkout</h1><p>Error rate <b>0.2%</b> · Evaluations <b id=seen>0</b></p>
      <label><input type=checkbox id=flag> Serve in staging</label><p id=note></p>
      <script>let seen = 0; new EventSource("/api/metrics").onmessage = () => $("#seen").textContent = seen += 7</script>
      ${on("#flag", `await fetch("/api/flags/new-checkout", { method: "PATCH" }); $("#note").textContent = "Flag enabled in staging"`, "change")}`,
    ),
    {
      server: { "/api/metrics": { stream: `{"evaluations":7,"errors":0}` } },
      steps: [{ action: "check", selector: "#flag" }],
      expect: [text("Flag enabled"), request("/api/flags/new-checkout", { method: "PATCH" })],
    },
  ),
  passes(
    "a bucket is created once its name is found to be free",
    panel(
      "Buckets",
      `<h1>New bucket</h1><input id=bucket aria-label=Name> <button id=create>Create</button><p id=note></p>
      ${on(
        "#create",
        `const path = "/api/buckets/" + $("#bucket").value;
        if ((await fetch(path, { method: "HEAD" })).ok) return $("#note").textContent = "That name is taken";
        if ((await fetch(path, { method: "PUT" })).ok) $("main").innerHTML = "<h1>nightly-dumps</h1><p class=g>Bucket created</p><p>No objects found.</p>"`,
      )}`,
    ),
    {
      server: { "/api/buckets/nightly-dumps": [{ status: 404 }, { status: 201, json: { name: "nightly-dumps" } }] },
      steps: [fill("#bucket", "nightly-dumps"), click("#create")],
      expect: [text("Bucket created")],
    },
  ),
  isWronglyDoubted(
    "failed jobs are put back on the queue",
    panel(
      "Queue",
      `<h1>Background jobs</h1><p id=counts>Waiting 0 · Failed 3</p><button id=retry>Retry all</button><p id=toast role=alert></p>
      ${on(
        "#retry",
        `await post("/api/jobs/failed/retry"); $("#counts").textContent = "Waiting 3 · Failed 0";
        $("#toast").className = "g"; $("#toast").textContent = "3 failed jobs were requeued successfully"`,
      )}`,
    ),
    {
      server: { "/api/jobs/failed/retry": { json: { ok: true, requeued: 3 } } },
      steps: [click("#retry")],
      expect: [text("requeued")],
    },
  ),
  passes(
    "a notebook cell runs over a socket while telemetry fails",
    panel(
      "Notebook",
      `<h1>scratch</h1><textarea id=cell aria-label=Cell></textarea> <button id=run disabled>Run cell</button><pre id=output></pre>
      <script>const kernel = new WebSocket("ws://" + location.host + "/kernel"); kernel.onopen = () => $("#run").disabled = false;
        kernel.onmessage = ({ data }) => $("#output").textContent = "Out[1]: " + JSON.parse(data).value</script>
      ${on(
        "#run",
        `kernel.send(JSON.stringify({ code: $("#cell").value })); $("#output").textContent = "In [*]";
        post("/telemetry/v1/events", { event: "cell_run" }).then((answer) => answer.ok || console.error("telemetry flush failed"))`,
      )}`,
    ),
    {
      server: { "/telemetry/v1/events": { status: 500 } },
      socket: { ms: 1100, json: { status: "ok", value: 5050, stderr: "", error: null } },
      steps: [fill("#cell", "sum(range(101))"), click("#run")],
      expect: [text("5050")],
    },
  ),
  passes(
    "a preview environment is deleted from the danger zone",
    panel(
      "Shipyard",
      `<h1>preview-31</h1><form method=post action=/envs/31/delete style="border:1px solid #ff7b72;padding:12px">
      <h2 class=r>Danger zone</h2><label>Type the name to confirm <input id=sure required pattern=preview-31></label> <button id=destroy>Delete</button></form>`,
    ),
    {
      server: {
        "/envs/31/delete": { ms: 400, redirect: "/envs" },
        "/envs": {
          html: panel(
            "Shipyard",
            `<h1>Environments</h1><table><tr><th>Name<th>Last deploy<tr><td>production<td class=g>Ready
            <tr><td>preview-12<td class=r>Failed 3 weeks ago</table>`,
          ),
        },
      },
      steps: [fill("#sure", "preview-31"), click("#destroy")],
      expect: [url("/envs"), text("preview-31", { not: true })],
    },
  ),
];
