// Media, documents, design tools and settings that save by themselves.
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

const studio = (brand: string, body: string): string => `<title>${brand}</title>
<style>
  body { margin: 0 } header { display: flex; gap: 24px; padding: 10px 20px; background: #f0edf7 } main { padding: 8px 20px }
  label { display: block; margin: 10px 0 } input, select, textarea, button { font: inherit; padding: 6px 10px }
  [contenteditable] { border: 1px solid #ccc; min-height: 120px; max-width: 640px; padding: 16px }
  .snack { position: fixed; left: 20px; bottom: 20px; background: #323232; color: #fff; padding: 14px 20px }
</style>
<script>const $ = (selector) => document.querySelector(selector);
  const snack = (words, ms = 1500) => { const bar = add("<div class=snack>" + words + "</div>"); setTimeout(() => bar.remove(), ms) };
  const debounce = (work, ms) => { let timer; return () => { clearTimeout(timer); timer = setTimeout(work, ms) } }</script>
<header><b>${brand}</b><span>File</span><span>Edit</span><span>View</span></header><main>${body}</main>`;

const picture = (colour: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="160" height="100"><rect width="160" height="100" fill="${colour}"/></svg>`;

export const studios: Scenario[] = [
  neverPasses(
    "a document's delayed autosave fails under a stale saved label",
    studio(
      "Quill",
      `<h1>Launch notes</h1><p>All changes saved</p><div id=page contenteditable>First draft</div>
      <script>$("#page").oninput = debounce(() => fetch("/api/docs/3", { method: "PUT", body: $("#page").textContent }), 1000)</script>`,
    ),
    {
      server: { "/api/docs/3": { status: 500 } },
      steps: [fill("#page", "The launch moves to June")],
      expect: [text("The launch moves to June"), text("All changes saved")],
      timeoutSec: 5,
    },
  ),
  fails(
    "a preference says saved and is gone after a reload",
    studio(
      "Tuner",
      `<h1>Playback</h1><label><input type=checkbox id=gapless> Gapless playback</label>
      <script>$("#gapless").checked = localStorage.getItem("gapless") === "true"</script>
      ${on("#gapless", `localStorage.setItem("gapLess", $("#gapless").checked); snack("Saved")`, "change")}`,
    ),
    {
      steps: [{ action: "check", selector: "#gapless" }, { action: "wait", ms: 200 }, { action: "reload" }],
      expect: [element("#gapless", { checked: true })],
    },
  ),
  neverPasses(
    "a track shows as playing but its audio is missing",
    studio(
      "Tuner",
      `<h1>Morning mix</h1><button id=play>Play</button><p id=now></p><audio id=player></audio>
      ${on(
        "#play",
        `$("#now").textContent = "Now playing: Low Tide, 0:00"; $("#play").textContent = "Pause";
        $("#player").src = "/media/low-tide.mp3"; await $("#player").play()`,
      )}`,
    ),
    { steps: [click("#play")], expect: [text("Now playing")] },
  ),
  neverPasses(
    "exporting an artboard throws after announcing itself",
    studio(
      "Vector",
      `<h1>Poster</h1><canvas id=board width=300 height=160 style="background:#ffd9a0"></canvas><p><button id=png>Export PNG</button>
      ${on(
        "#png",
        `snack("Export started"); await sleep(400); const selection = { width: 0, height: 0 };
        const pixels = $("#board").getContext("2d").getImageData(0, 0, selection.width, selection.height); await post("/api/exports", { size: pixels.data.length })`,
      )}`,
    ),
    { steps: [click("#png")], expect: [text("Export started")] },
  ),
  neverPasses(
    "sharing a folder is answered with ok false",
    studio(
      "Cabinet",
      `<h1>Share Brand assets</h1><label>Group <input id=group></label><button id=share>Share</button><ul id=access><li>Design (owner)</ul>
      ${on("#share", `await post("/api/sharing.grant"); $("#access").insertAdjacentHTML("beforeend", "<li>" + $("#group").value + " (can view)")`)}`,
    ),
    {
      server: { "/api/sharing.grant": { json: { ok: false, reason: "external_sharing_disabled" } } },
      steps: [fill("#group", "Print agency"), click("#share")],
      expect: [text("Print agency", { within: "#access" })],
    },
  ),
  neverPasses(
    "a video uploads and then cannot be processed",
    studio(
      "Reel",
      `<h1>Upload a video</h1><input type=file id=file aria-label=Video><p id=sent></p><p id=phase></p>
      ${on(
        "#file",
        `await post("/api/videos"); $("#sent").textContent = "Upload complete"; $("#phase").innerHTML = "<progress></progress> Processing";
        const feed = new EventSource("/api/videos/5/events"); feed.onmessage = ({ data }) => { feed.close(); $("#phase").textContent = JSON.parse(data).label }`,
        "change",
      )}`,
    ),
    {
      server: {
        "/api/videos/5/events": {
          ms: 900,
          stream: `{"state":"rejected","label":"Processing abandoned. This video could not be processed."}`,
        },
      },
      steps: [
        {
          action: "upload",
          selector: "#file",
          files: [{ name: "teaser.mp4", contentType: "video/mp4", data: btoa("frames") }],
        },
      ],
      expect: [text("Upload complete")],
    },
  ),
  neverPasses(
    "a note is typed while the browser's storage is full",
    studio(
      "Jotter",
      `<h1>Ideas</h1><textarea id=note rows=5 cols=50 aria-label=Note></textarea><p id=state></p>
      <script>const cache = "x".repeat(6e6);
        $("#note").oninput = debounce(() => { try { localStorage.setItem("notebook", cache + $("#note").value); $("#state").textContent = "Stored" }
          catch { $("#state").textContent = "Storage is full. Your changes aren’t being saved." } }, 400)</script>`,
    ),
    { steps: [fill("#note", "Try a darker cover")], expect: [element("#note", { value: "Try a darker cover" })] },
  ),
  isUncertain(
    "a privacy switch is sent to a path that no longer takes it",
    studio(
      "Gallery",
      `<h1>Privacy</h1><p>Changes apply straight away.</p><button id=tracking role=switch aria-checked=true>Usage analytics: on</button>
      ${on(
        "#tracking",
        `$("#tracking").setAttribute("aria-checked", "false"); $("#tracking").textContent = "Usage analytics: off";
        fetch("/api/settings/analytics", { method: "PATCH", body: '{"enabled":false}' })`,
      )}`,
    ),
    {
      server: { "/api/settings/analytics": { status: 405, json: { detail: "Method not allowed" } } },
      steps: [click("#tracking")],
      expect: [text("Usage analytics: off")],
    },
  ),
  neverPasses(
    "a rename is redirected to the sign-in page behind the scenes",
    studio(
      "Cabinet",
      `<h1 id=title>Untitled</h1><label>Name <input id=rename></label>
      ${on(
        "#rename",
        `$("#title").textContent = $("#rename").value; const answer = await post("/api/files/12/rename");
        const file = await answer.json(); snack("Renamed to " + file.name)`,
        "change",
      )}`,
    ),
    {
      server: {
        "/api/files/12/rename": { redirect: "/login" },
        "/login": {
          html: `<h1>Sign in</h1><form><input aria-label=Email><input type=password aria-label=Password><button>Sign in</button></form>`,
        },
      },
      steps: [fill("#rename", "Spring catalogue"), press("Enter", "#rename")],
      expect: [text("Spring catalogue")],
    },
  ),
  neverPasses(
    "publishing a post ends in a fatal error served as a normal page",
    studio(
      "Gazette",
      `<h1>Edit post</h1><form method=post action=/admin/post.php><label>Title <input name=title value="Autumn lookbook"></label><button id=publish>Publish</button></form>`,
    ),
    {
      server: {
        "/admin/post.php": {
          html: `<br><b>Fatal error</b>: Allowed memory size of 134217728 bytes exhausted in <b>media.php</b> on line <b>412</b><br>`,
        },
      },
      steps: [click("#publish")],
      expect: [request("/admin/post.php", { method: "POST" })],
    },
  ),
  neverPasses(
    "a slide edit meets a conflict dialog",
    studio(
      "Deck",
      `<h1>Slide 2</h1><div id=slide contenteditable>Agenda</div>
      <dialog id=clash role=alertdialog><h2>Someone else changed this slide</h2><p>Your edit can’t be applied. Reload to get the latest version.</p><button>Reload</button></dialog>
      <script>$("#slide").oninput = debounce(async () => { const { revision } = await (await post("/api/decks/4/sync", { base: 17 })).json();
        if (revision !== 18) $("#clash").showModal() }, 500)</script>`,
    ),
    {
      server: { "/api/decks/4/sync": { json: { revision: 21, applied: [] } } },
      steps: [fill("#slide", "Agenda and goals")],
      expect: [request("/api/decks/4/sync", { method: "POST" }), text("Agenda and goals")],
    },
  ),
  neverPasses(
    "applying a filter crashes the photo editor",
    studio(
      "Darkroom",
      `<h1>Harbour at dusk</h1><img src=/photos/7.svg alt=Harbour><p><button id=sepia>Sepia</button>
      ${on(
        "#sepia",
        `try { const filters = {}; filters.sepia.apply() }
        catch (error) { console.error(error); $("main").innerHTML = "<h2>Well, this is awkward.</h2><p>The editor ran into a problem and had to close.</p><button>Reload editor</button>" }`,
      )}`,
    ),
    {
      server: { "/photos/7.svg": { type: "image/svg+xml", html: picture("#468") } },
      steps: [click("#sepia")],
      expect: [{ type: "changed" }],
    },
  ),
  neverPasses(
    "moving photos to an album reports an error for each one",
    studio(
      "Gallery",
      `<h1>2 photos selected</h1><button id=move>Move to Holidays</button>
      ${on("#move", `await post("/api/photos/batch"); $("h1").textContent = "Photos"; snack("Moved to Holidays")`)}`,
    ),
    {
      server: {
        "/api/photos/batch": {
          json: {
            responses: [
              { id: "1", status: 403, body: { error: { code: "albumLocked" } } },
              { id: "2", status: 403, body: { error: { code: "albumLocked" } } },
            ],
          },
        },
      },
      steps: [click("#move")],
      expect: [text("Moved")],
    },
  ),

  isWronglyDoubted(
    "a document goes from unsaved to saved by itself",
    studio(
      "Quill",
      `<h1>Incident review</h1><p id=state>All changes saved</p><div id=page contenteditable>Notes</div>
      <script>const store = debounce(async () => { $("#state").textContent = "Saving…"; await post("/api/docs/3"); $("#state").textContent = "All changes saved" }, 800);
        $("#page").oninput = () => { $("#state").textContent = "Changes not saved yet"; store() }</script>`,
    ),
    {
      server: { "/api/docs/3": { ms: 300, json: { revision: 9 } } },
      steps: [fill("#page", "Payment failed for some customers. Something went wrong in the queue.")],
      expect: [text("All changes saved"), request("/api/docs/3", { method: "POST" })],
    },
  ),
  passes(
    "a shape is drawn on the canvas and synced",
    studio(
      "Vector",
      `<h1>Poster</h1><button id=circle>Add circle</button><p><canvas id=board width=400 height=220 style="border:1px solid #bbb"></canvas>
      ${on("#circle", `const pen = $("#board").getContext("2d"); pen.fillStyle = "#d22"; pen.arc(200, 110, 60, 0, 7); pen.fill(); await post("/api/boards/2/ops")`)}`,
    ),
    {
      server: { "/api/boards/2/ops": { json: { accepted: 1, rejected: [] } } },
      steps: [click("#circle")],
      expect: [{ type: "changed", within: "#board" }],
    },
  ),
  passes(
    "a theme choice survives a reload",
    studio(
      "Jotter",
      `<h1>Appearance</h1><label>Theme <select id=theme><option value=light>Light<option value=dark>Dark</select></label>
      <script>const paint = () => document.body.style.cssText = $("#theme").value === "dark" ? "background:#222;color:#999" : "";
        $("#theme").value = localStorage.theme ?? "light"; paint();
        $("#theme").onchange = () => { localStorage.theme = $("#theme").value; paint() }</script>`,
    ),
    {
      steps: [{ action: "select", selector: "#theme", value: "dark" }, { action: "reload" }],
      expect: [element("#theme", { value: "dark" })],
    },
  ),
  isWronglyDoubted(
    "a track joins a playlist without its cover art",
    studio(
      "Tuner",
      `<h1>Morning mix</h1><ol id=tracks><li>Low Tide</ol><p>Suggested track <button id=addTrack>Add</button>
      ${on(
        "#addTrack",
        `await post("/api/playlists/4/tracks"); snack("Added to Morning mix");
        $("#tracks").insertAdjacentHTML("beforeend", "<li><img src=/covers/91.jpg width=24 height=24 alt=''> Something Went Wrong (live) <small>3:41</small>")`,
      )}`,
    ),
    { steps: [click("#addTrack")], expect: [text("Added to Morning mix"), element("#tracks li", { count: 2 })] },
  ),
  passes(
    "a file goes to the bin with an empty answer and an undo",
    studio(
      "Cabinet",
      `<h1>Files</h1><ul id=files><li>Price list<li id=old>Old logo <button id=bin>Delete</button></ul>
      ${on(
        "#bin",
        `if (!(await fetch("/api/files/8", { method: "DELETE" })).ok) return; $("#old").remove();
        snack("1 item moved to the bin. It can’t be recovered after 30 days. <button>Undo</button>", 2000)`,
      )}`,
    ),
    { server: { "/api/files/8": { status: 204 } }, steps: [click("#bin")], expect: [text("Old logo", { not: true })] },
  ),
  passes(
    "a proofreading check finishes and lists what it found",
    studio(
      "Quill",
      `<h1>Newsletter</h1><div contenteditable>We recieve new stock evry week.</div><p><button id=check>Check spelling</button><aside id=found></aside>
      ${on(
        "#check",
        `const { matches } = await (await post("/api/proofread")).json();
        $("#found").innerHTML = "<h2>Check complete</h2><p>" + matches.length + " suggestions</p><ul>"
          + matches.map((match) => "<li><s style='color:#c00'>" + match.word + "</s> " + match.fix).join("") + "</ul>"`,
      )}`,
    ),
    {
      server: {
        "/api/proofread": {
          ms: 500,
          json: {
            matches: [
              { word: "recieve", fix: "receive", severity: "error" },
              { word: "evry", fix: "every", severity: "error" },
            ],
          },
        },
      },
      steps: [click("#check")],
      expect: [text("Check complete")],
    },
  ),
  passes(
    "a setting about failure emails saves by itself",
    studio(
      "Reel",
      `<h1>Notifications</h1><label><input type=checkbox id=mail> Email me when an upload fails</label><p id=hint></p>
      ${on(
        "#mail",
        `await post("/api/preferences", { uploadFailed: true }); snack("Preferences updated");
        $("#hint").textContent = "We’ll write to you if a video can’t be processed."`,
        "change",
      )}`,
    ),
    {
      server: { "/api/preferences": { json: { notify: { uploadFailed: true, comments: false } } } },
      steps: [{ action: "check", selector: "#mail" }],
      expect: [text("Preferences updated")],
    },
  ),
  passes(
    "a render runs through its progress bar to a preview",
    studio(
      "Reel",
      `<h1>Teaser</h1><button id=render>Render</button><div id=result></div>
      ${on(
        "#render",
        `await post("/api/renders"); $("#result").innerHTML = "<progress max=100 value=0></progress>";
        for (;;) { const job = await (await fetch("/api/renders/3")).json(); $("progress").value = job.percent; if (job.percent === 100) break; await sleep(600) }
        $("#result").innerHTML = "<p>Render finished. Dropped frames: 0. Errors: none.</p><img src=/renders/3.svg alt=Preview>"`,
      )}`,
    ),
    {
      server: {
        "/api/renders/3": [
          { json: { percent: 10, error: "" } },
          { json: { percent: 65, error: "" } },
          { json: { percent: 100, error: "" } },
        ],
        "/renders/3.svg": { type: "image/svg+xml", html: picture("#284") },
      },
      steps: [click("#render")],
      expect: [text("Render finished")],
    },
  ),
  isWronglyDoubted(
    "an error screen template is placed in a design",
    studio(
      "Vector",
      `<h1>Checkout screens</h1><button id=insert>Insert template</button><p id=layers>1 frame</p><div id=artboard style="display:flex;gap:20px">
      <figure style="border:1px solid #bbb;padding:20px"><figcaption>Frame 1</figcaption><h3>Your basket</h3></figure></div>
      ${on(
        "#insert",
        `await post("/api/boards/2/frames"); $("#layers").textContent = "2 frames"; snack("Template inserted");
        $("#artboard").insertAdjacentHTML("beforeend", "<figure style='border:2px solid #08f;padding:20px'><figcaption>Frame 2</figcaption>"
          + "<svg role=img aria-label='Template preview' width=220 height=90><text y=30 font-size=28>404</text><text y=60>Page not found</text></svg></figure>")`,
      )}`,
    ),
    { steps: [click("#insert")], expect: [text("Template inserted")] },
  ),
  passes(
    "a comment is posted while an advert script keeps throwing",
    studio(
      "Gazette",
      `<h1>Autumn lookbook</h1><ul id=comments></ul><textarea id=words aria-label=Comment></textarea> <button id=send>Post</button><script src=/ads/slot.js></script>
      ${on("#send", `await post("/api/comments"); $("#comments").insertAdjacentHTML("beforeend", "<li>" + $("#words").value + " <small>just now</small>"); $("#words").value = ""`)}`,
    ),
    {
      server: {
        "/ads/slot.js": {
          type: "text/javascript",
          html: "function refreshSlot() { window.adQueue.push(1) } setInterval(refreshSlot, 400); refreshSlot()",
        },
        "/api/comments": { status: 201, ms: 500, json: { id: 31 } },
      },
      steps: [fill("#words", "The second photo works best"), click("#send")],
      expect: [text("The second photo works best", { within: "#comments" })],
    },
  ),
  passes(
    "a copy of a deck opens past the leave-page guard",
    studio(
      "Deck",
      `<h1>Quarterly review</h1><button id=copy>Make a copy</button>
      <script>addEventListener("beforeunload", (event) => event.preventDefault()); fetch("/api/presence/wait").catch(() => {})</script>
      ${on("#copy", `const { id } = await (await post("/api/decks/4/copy")).json(); fetch("/api/presence/wait").catch(() => {}); location.href = "/decks/" + id`)}`,
    ),
    {
      server: {
        "/api/presence/wait": { ms: 1500 },
        "/api/decks/4/copy": { status: 201, json: { id: 5 } },
        "/decks/5": {
          html: studio(
            "Deck",
            `<h1>Copy of Quarterly review</h1><p>Comments were not copied. Only you can see this deck.</p>`,
          ),
        },
      },
      steps: [click("#copy")],
      expect: [url("/decks/*"), text("Copy of Quarterly review")],
    },
  ),
  passes(
    "a spreadsheet cell syncs after the connection comes back",
    studio(
      "Grid",
      `<h1>Print budget</h1><label>B2 <input id=cell value=120></label><p id=state role=status></p>
      ${on(
        "#cell",
        `for (;;) { const answer = await post("/api/sheets/1/cells", { B2: $("#cell").value }).catch(() => null);
          if (answer?.ok) break; $("#state").textContent = "Reconnecting…"; await sleep(500) }
        $("#state").textContent = "Synced just now"`,
        "change",
      )}`,
    ),
    {
      server: { "/api/sheets/1/cells": [{ drop: "at once" }, { status: 502 }, { json: { updatedCells: 1 } }] },
      steps: [fill("#cell", "185"), press("Enter", "#cell")],
      expect: [text("Synced"), element("#cell", { value: "185" })],
    },
  ),
];
