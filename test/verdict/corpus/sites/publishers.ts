// Blogs, wikis, newsletters, forums and media libraries.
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

const attach = (name: string, contentType: string) => ({
  action: "upload" as const,
  selector: "#file",
  files: [{ name, contentType, data: Buffer.from("sample file for the media library").toString("base64") }],
});

const paper = (title: string, body: string) => `<title>${title}</title><style>
  body { font-family: Georgia, serif; max-width: 760px } header { border-bottom: 2px solid #222; padding-bottom: 8px }
  textarea { width: 100%; height: 70px } .meta { color: #6b6b6b; font-size: 13px } a.new { color: #ba0000 }
  .box { border: 1px solid #aaa; background: #f8f9fa; padding: 10px; margin: 10px 0 }</style>
  <header>Latest · Topics · Archive · About</header><main><h1>${title}</h1>${body}</main>
  <footer class=meta><p>Spotted an error? Write to corrections@example.test.</p></footer>`;

const editor = (script: string, label = "Publish") =>
  paper(
    "Edit post",
    `<input id=headline aria-label=Title value="Pruning in winter" size=50>
  <textarea id=copy aria-label=Body>Cut back to an outward bud.</textarea><p class=meta>Status: <b id=state>Draft</b></p>
  <button id=go>${label}</button><div id=out></div>${on("#go", script)}`,
  );

const newsletter = (script: string) =>
  paper(
    "The weekly digest",
    `<p>Five links, every Friday.</p><form id=form><input id=email type=email aria-label=Email required>
  <button id=go>Subscribe</button></form><div id=out></div>${on("#form", script, "submit")}`,
  );
const subscribe = [fill("#email", "reader@example.test"), click("#go")];

const library = (script: string) =>
  paper(
    "Media library",
    `<input type=file id=file aria-label="Add media"><ul id=items><li>masthead.svg</ul>
  ${on(
    "#file",
    `const item = document.createElement("li"); item.textContent = file.files[0].name; items.append(item);
  const body = new FormData(); body.append("file", file.files[0]);
  const upload = (path) => fetch(path, { method: "POST", body }); ${script}`,
    "change",
  )}`,
  );

const wikiForm = (note = "", words = "The canal opened in 1811.") =>
  `${note}<form method=post action="/w/submit"><textarea id=source name=source>${words}</textarea>
  <button id=go>Save changes</button></form>`;
const editWiki = [fill("#source", "The canal opened in 1812."), click("#go")];

const comments = (script: string) =>
  paper(
    "Sourdough without a scale",
    `<p>Cups work if you are consistent.</p><h2>Comments</h2><ol id=list><li>Worked for me.</ol>
  <textarea id=words aria-label=Comment></textarea><button id=go>Post comment</button><div id=out></div>
  ${on("#go", `const item = document.createElement("li"); item.textContent = words.value; ${script}`)}`,
  );

export const publishers: Scenario[] = [
  passes(
    "post is published beside red search-ranking advice",
    editor(`await post("/api/posts/12/publish"); state.textContent = "Published"; out.innerHTML = '<p>Your post is live.</p>' +
    '<aside class=box><h3>Readability</h3><p style="color:#dc3232">● No meta description</p></aside>'`),
    {
      server: { "/api/posts/12/publish": { ms: 500, json: { id: 12, status: "publish" } } },
      expect: [text("Your post is live")],
    },
  ),
  passes(
    "draft saves itself after a pause in typing",
    paper(
      "New story",
      `<textarea id=copy aria-label=Story></textarea><p id=out class=meta></p><script>let timer;
    copy.oninput = () => { say("Unsaved changes"); clearTimeout(timer);
      timer = setTimeout(async () => { say("Saving…"); await post("/api/drafts/4"); say("Draft saved") }, 900) }</script>`,
    ),
    {
      server: { "/api/drafts/4": { ms: 300, json: { revision: 2 } } },
      steps: [fill("#copy", "Tide tables")],
      expect: [text("Draft saved")],
    },
  ),
  isWronglyDoubted(
    "wiki edit lands on an article with red links and a sourcing banner",
    paper("Editing Northern Canal", wikiForm()),
    {
      server: {
        "/w/submit": { redirect: "/wiki/Northern_Canal" },
        "/wiki/Northern_Canal": {
          html: paper(
            "Northern Canal",
            `<div class="box ambox-warning">This article does not cite enough sources.</div>
        <p>The canal opened in 1812. The first <a class=new href="/wiki/Lock_company">lock company</a> failed within a decade.</p>`,
          ),
        },
      },
      steps: editWiki,
      expect: [url("/wiki/Northern_Canal"), text("opened in 1812")],
    },
  ),
  passes(
    "newsletter sign-up works while the ad pixel is cut off",
    newsletter(`fetch("/pixel/conversion?event=lead", { mode: "no-cors" }).catch(() => {}); await post("/api/members"); form.remove();
    out.innerHTML = "<h2>You're subscribed</h2><p>Didn't get the welcome email? Check your spam folder or try again later.</p>"`),
    {
      server: {
        "/pixel/conversion": { drop: "at once" },
        "/api/members": { status: 201, ms: 300, json: { result: "success" } },
      },
      steps: subscribe,
      expect: [text("You're subscribed")],
    },
  ),
  passes(
    "photo is uploaded before its thumbnail exists",
    library(`await upload("/api/media"); item.insertAdjacentHTML("beforeend",
    ' <span class=meta>Uploaded</span> <img src="/thumbs/harbour-150.jpg" width=40 height=40 alt="" onerror="this.remove()">')`),
    {
      server: { "/api/media": { status: 201, ms: 600, json: { id: 77, thumbnail: "queued" } } },
      steps: [attach("harbour.jpg", "image/jpeg")],
      expect: [text("harbour.jpg"), text("Uploaded")],
    },
  ),
  passes(
    "comment about a failed loaf is posted",
    comments(`await post("/api/comments", { words: words.value }); list.append(item); words.value = ""`),
    {
      server: { "/api/comments": { status: 201, json: { id: 2, spam: false, approved: true } } },
      steps: [fill("#words", "Something went wrong with my starter and the loaf failed to rise."), click("#go")],
      expect: [element("#list li", { count: 2 })],
    },
  ),
  passes(
    "forum search lists threads whose titles are error messages",
    paper("Community", `<form action="/search"><input id=q name=q type=search aria-label=Search></form>`),
    {
      server: {
        "/search": {
          html: paper(
            "Search results",
            `<p>3 results for <b>sync</b></p><ul>
          <li><h3><a href="/t/1">Error: sync failed after update</a></h3><p class=meta>14 replies</p>
          <li><h3><a href="/t/2">500 Internal Server Error during sync</a></h3><p class=meta>Solved</p>
          <li><h3><a href="/t/3">Cannot sync on mobile data</a></h3><p class=meta>2 replies</p></ul>`,
          ),
        },
      },
      steps: [fill("#q", "sync"), press("Enter", "#q")],
      expect: [url("/search?q=sync"), text("3 results")],
    },
  ),
  passes(
    "reader unsubscribes and the page is sorry about it",
    paper(
      "Email preferences",
      `<form method=post action="/unsubscribe"><p>reader@example.test</p>
    <button id=go>Unsubscribe</button></form>`,
    ),
    {
      server: {
        "/unsubscribe": {
          html: paper(
            "Sorry to see you go",
            `<p>You have been unsubscribed and won't receive further issues.</p>
          <p>Was this a mistake? <a href="/">Subscribe again</a></p>`,
          ),
        },
      },
      expect: [text("You have been unsubscribed")],
    },
  ),
  passes(
    "campaign is scheduled after the first try is throttled",
    paper(
      "Spring newsletter",
      `<p>4,120 recipients. Last issue: 11 bounced.</p><button id=go>Schedule</button><p id=out role=status></p>
    ${on(
      "#go",
      `say("Scheduling…"); let answer = await post("/api/campaigns/58/schedule");
    if (answer.status === 429) { await sleep(1000); answer = await post("/api/campaigns/58/schedule") }
    say(answer.ok ? "Scheduled for Friday at 08:00" : "Scheduling failed")`,
    )}`,
    ),
    {
      server: {
        "/api/campaigns/58/schedule": [
          { status: 429, headers: { "retry-after": "1" } },
          { json: { status: "scheduled", sent: false } },
        ],
      },
      expect: [text("Scheduled for Friday")],
    },
  ),
  passes(
    "spam comment goes to the bin with an undo link",
    paper(
      "Moderation",
      `<ul><li id=junk>Cheap followers here <button id=go style="color:#b32d2e">Trash</button><li>Lovely photos.</ul>
    ${on(
      "#go",
      `await post("/api/comments/31/trash");
    junk.outerHTML = '<li role=alert style="border-left:4px solid #d63638">Comment moved to the trash. <a href="#">Undo</a>'`,
    )}`,
    ),
    { expect: [text("Cheap followers", { not: true })] },
  ),
  isWronglyDoubted(
    "older articles are appended and the ad slot stays empty",
    paper(
      "Archive",
      `<div id=feed><article>Spring bulbs</article><article>Rain barrels</article></div><button id=go>Load more</button>
    ${on(
      "#go",
      `fetch("/ads/slot?position=feed"); const page = await (await fetch("/api/articles?page=2")).json();
    for (const one of page.titles) feed.insertAdjacentHTML("beforeend", "<article>" + one + "</article>");
    go.outerHTML = "<p class=meta>No more articles to load.</p>"`,
    )}`,
    ),
    {
      server: {
        "/api/articles": {
          ms: 400,
          json: { titles: ["Why compost fails", "Frost warnings explained"], hasMore: false },
        },
      },
      expect: [element("#feed article", { count: 4 })],
    },
  ),
  passes(
    "thread is followed on a page with a live reader count",
    paper(
      "Show us your workbench",
      `<p class=meta><span id=readers>18</span> reading now</p>
    <button id=go aria-pressed=false>Follow</button>
    <script>let seen = 0; new EventSource("/live").onmessage = () => { if (++seen % 8 === 0) readers.textContent = 18 + seen / 8 }</script>
    ${on("#go", `await post("/api/threads/9/follow"); go.textContent = "Following"; go.setAttribute("aria-pressed", "true")`)}`,
    ),
    {
      server: { "/live": { stream: "tick" } },
      expect: [element("#go", { text: "Following" }), request("/api/threads/9/follow", { method: "POST" })],
    },
  ),
  passes(
    "new reader sign-in link is sent after the lookup finds no account",
    paper(
      "Join the discussion",
      `<input id=email aria-label=Email> <button id=go>Continue</button><p id=out></p>
    ${on(
      "#go",
      `const known = await fetch("/api/readers/lookup?email=" + encodeURIComponent(email.value));
    await post(known.ok ? "/api/sign-in-links" : "/api/readers"); say("Account created. We emailed you a link.")`,
    )}`,
    ),
    {
      server: {
        "/api/readers/lookup": { status: 404, json: { exists: false } },
        "/api/readers": { status: 201, json: { id: 905 } },
      },
      steps: subscribe,
      expect: [text("Account created")],
    },
  ),

  isUncertain(
    "post turns to published although its nonce was refused",
    editor(`state.textContent = "Published"; await post("/api/posts/12/publish")`),
    {
      server: { "/api/posts/12/publish": { status: 403, ms: 350, json: { code: "invalid_nonce" } } },
      expect: [element("#state", { text: "Published" })],
    },
  ),
  neverPasses(
    "wiki edit meets an edit conflict that shows the new text in a diff",
    paper("Editing Northern Canal", wikiForm()),
    {
      server: {
        "/w/submit": {
          html: paper(
            "Edit conflict: Northern Canal",
            wikiForm(`<p class=box>Another editor changed this page while you were working.
        Your version has not been saved. Merge it into the text below.</p>
        <table><tr><th>Stored<th>Yours<tr><td>The canal opened in May 1811.<td>The canal opened in 1812.</table>`),
          ),
        },
      },
      steps: editWiki,
      expect: [text("opened in 1812")],
    },
  ),
  neverPasses(
    "newsletter form thanks a reader whom the list provider refused",
    newsletter(
      `await post("/api/list/subscribe", { email: email.value }); form.remove(); say("Thanks for subscribing!")`,
    ),
    {
      server: {
        "/api/list/subscribe": { json: { result: "error", msg: "Too many sign-up attempts for this address" } },
      },
      steps: subscribe,
      expect: [text("Thanks for subscribing")],
    },
  ),
  neverPasses(
    "podcast file is listed although the proxy found it too large",
    library(`await upload("/media/upload")`),
    {
      server: { "/media/upload": { status: 413, ms: 500, html: "<h1>413 Request Entity Too Large</h1>" } },
      steps: [attach("episode-12.mp3", "audio/mpeg")],
      expect: [text("episode-12.mp3")],
    },
  ),
  neverPasses(
    "video uploads and then cannot be transcoded",
    library(`await upload("/api/videos"); item.insertAdjacentHTML("beforeend", " <span id=phase class=meta>Processing…</span>"); let job;
    do { await sleep(600); job = await (await fetch("/api/videos/3")).json() } while (job.state === "processing");
    phase.textContent = "Processing abandoned: unsupported codec"; phase.style.color = "#c00"`),
    {
      server: {
        "/api/videos": { status: 202, json: { id: 3 } },
        "/api/videos/3": [{ json: { state: "processing" } }, { json: { state: "errored" } }],
      },
      steps: [attach("interview.mov", "video/quicktime")],
      expect: [text("interview.mov")],
      timeoutSec: 5,
    },
  ),
  neverPasses(
    "comment appears at once and is withdrawn because the thread is closed",
    comments(`list.append(item); const answer = await (await post("/api/comments")).json();
    if (!answer.id) { item.remove(); say("Comments are closed on this post.", "color:#555") }`),
    {
      server: { "/api/comments": { ms: 900, json: { id: null, thread: "closed" } } },
      steps: [fill("#words", "Does rye need more water?"), click("#go")],
      expect: [text("Does rye need more water", { within: "#list" })],
    },
  ),
  neverPasses(
    "forum reply comes back as a preview under flood control",
    paper(
      "Reply to: Bench vices",
      `<form method=post action="/posting"><textarea id=words name=message></textarea>
    <input type=submit id=go value=Submit></form>`,
    ),
    {
      server: {
        "/posting": {
          html: paper(
            "Reply to: Bench vices",
            `<p class=error style="color:#bc2a4d">You must wait 60 seconds between posts.</p>
          <h3>Preview</h3><div class=box>Mine is cast iron.</div><textarea>Mine is cast iron.</textarea><input type=submit value=Submit>`,
          ),
        },
      },
      steps: [fill("#words", "Mine is cast iron."), click("#go")],
      expect: [text("Mine is cast iron")],
    },
  ),
  neverPasses(
    "draft is kept on the device only because the server is out of reach",
    editor(
      `try { await post("/api/posts/12") ; say("Saved") }
    catch { localStorage.draft = copy.value; say("Saved on this device. Reconnecting…", "color:#6b6b6b") }`,
      "Save draft",
    ),
    { server: { "/api/posts/12": { drop: "at once" } }, steps: [fill("#copy", "Wait for a dry day."), click("#go")] },
  ),
  neverPasses(
    "archive search has a results heading over a dead index",
    paper(
      "Search the archive",
      `<input id=q aria-label=Search> <button id=go>Search</button><div id=out></div>
    ${on(
      "#go",
      `const answer = await fetch("/api/search?q=" + q.value); const hits = answer.ok ? (await answer.json()).hits : [];
    out.innerHTML = "<h2>Results for " + q.value + "</h2><p>" + hits.length + " articles</p>"`,
    )}`,
    ),
    {
      server: { "/api/search": { status: 502, html: "<h1>Bad Gateway</h1>" } },
      steps: [fill("#q", "lighthouse"), click("#go")],
      expect: [text("Results for lighthouse")],
    },
  ),
  neverPasses(
    "view-post link opens the right address and a friendly not-found page",
    paper("Posts", `<p>Pruning in winter <a id=go href="/blog/pruning-in-winter">View post</a></p>`),
    {
      server: {
        "/blog/pruning-in-winter": {
          html: paper("We can't find that page", "<p>It may have moved. Try the archive.</p>"),
        },
      },
      expect: [url("/blog/pruning-in-winter")],
    },
  ),
  fails(
    "bookmark opens the paywall and saves nothing",
    paper(
      "The long road north",
      `<p>A winter journey by bus.</p><button id=go>Save for later</button>
    <dialog id=wall><h2>Reading lists are for members</h2><button>See plans</button></dialog>${on("#go", "wall.showModal()")}`,
    ),
    { expect: [text("Added to your reading list")] },
  ),
  isCaught(
    "test issue cannot be sent from an unverified domain",
    paper(
      "Summer newsletter",
      `<button id=go>Send test</button><div id=out></div>
    ${on(
      "#go",
      `const answer = await (await post("/api/campaigns/59/test")).json();
    out.innerHTML = '<p role=alert style="color:#b00020">' + answer.notice + '</p>'`,
    )}`,
    ),
    "error_message",
    {
      server: {
        "/api/campaigns/59/test": { json: { notice: "We couldn't send the test: the sender domain is not verified." } },
      },
    },
  ),
];
