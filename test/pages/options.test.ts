import { describe, expect, test } from "vitest";
import { thirdPartyOf } from "../../lib/browser/page/third-parties.ts";
import { block, click, evaluate, useBrowser } from "./harness.ts";

/** Every name is answered by the test's own site. */
const web = useBrowser({
  allowHosts: ["127.0.0.1", "localhost"],
  network: { resolve: async () => ["127.0.0.1"] },
});
const read = (script, options, page = "<p>Hi") => web.valueAfter(page, [], script, options);
const media = (query) => `matchMedia("${query}").matches`;
const echo = (site) =>
  site.route("/echo", (request, response) =>
    response
      .writeHead(200, { "content-type": "text/plain", "access-control-allow-origin": "*" })
      .end(JSON.stringify(request.headers)),
  );
const HEADERS = "JSON.parse(document.body.innerText)";
const strict = (html) =>
  web.site.route(`/strict-${html.length}`, (_, response) =>
    response
      .writeHead(200, {
        "content-type": "text/html",
        "content-security-policy": "default-src 'none'; require-trusted-types-for 'script'",
      })
      .end(html),
  );

describe("the screen", { concurrent: true }, () => {
  const FITS = '<meta name=viewport content="width=device-width">';
  const SCREEN = `[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0, ${media("(pointer: coarse)")}, /Mobile/.test(navigator.userAgent)]`;

  test.each([
    [{}, [1280, 720, 1, false, false, false]],
    [
      { viewport: { width: 500, height: 400 }, deviceScaleFactor: 2, viewportHasTouch: true },
      [500, 400, 2, true, true, false],
    ],
    [{ viewportDevice: "iphone_14_pro" }, [393, 852, 3, true, true, true]],
    [{ viewportDevice: "pixel_8", viewportLandscape: true }, [915, 412, 2.625, true, true, true]],
    [{ viewportDevice: "macbook_pro_14", height: 500 }, [1512, 500, 2, false, false, false]],
    [{ width: 400, viewportMobile: true }, [400, 720, 1, false, false, true]],
  ])("follows %o", async (options, screen) => expect(await read(SCREEN, options, FITS)).toEqual(screen));

  test("emulation holds in the page, in a frame from another origin and in a new tab", async () => {
    const options = {
      darkMode: true,
      reducedMotion: true,
      mediaType: "print",
      timeZone: "Asia/Tokyo",
      locale: "de_DE",
      userAgent: "Probe/1",
      width: 600,
    };
    const facts = `[${["(prefers-color-scheme: dark)", "(prefers-reduced-motion)", "print"].map(media)}, new Date(0).getHours(), (1.5).toLocaleString(), navigator.language, navigator.userAgent, screen.width]`;
    const reporter = web.other
      .page(`<script>first = ${facts}; parent.postMessage(first, "*")</script>`)
      .replace("127.0.0.1", "localhost");
    const page = `<script>onmessage = (e) => (framed = e.data)</script><iframe src=${reporter}></iframe><a href=${reporter} target=_blank>Open</a>`;
    const { step_results } = await web.sequence(
      page,
      [evaluate(facts), evaluate("framed"), click("a"), evaluate("first")],
      options,
    );
    expect([0, 1, 3].map((index) => step_results[index].result)).toEqual(
      Array(3).fill([true, true, true, 9, "1,5", "de-DE", "Probe/1", 600]),
    );
  });

  test("the server is told the locale, and a page may ask for the position", async () => {
    expect((await read(HEADERS, { locale: "fr-CA" }, echo(web.site)))["accept-language"]).toMatch(/^fr-CA/);
    const position =
      "new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(({ coords }) => resolve(coords.latitude), reject))";
    expect(await read(position, { geolocation: { latitude: 48.5, longitude: 2 } })).toBe(48.5);
  });
});

describe("identity", { concurrent: true }, () => {
  const SECRETS = { headers: { "X-Team": "blue" }, authorization: "Bearer abc" };

  test("headers go to the target's origin and to no other, whatever redirects or frames lie between", async () => {
    const seen = {};
    const note = (site, name, answer = (response) => response.end()) =>
      site.route(`/${name}`, (request, response) => {
        seen[name] = [request.headers["x-team"], request.headers.authorization].join();
        answer(response);
      });
    const redirect = (location) => (response) => response.writeHead(302, { location }).end();
    const bounce = note(web.site, "bounce", redirect(note(web.other, "landing", redirect(note(web.site, "home")))));
    const page = `<img src=${note(web.other, "image")}><iframe src=${note(web.other, "frame")}></iframe><iframe src=${bounce}></iframe>
      <script>fetch("${note(web.site, "data")}", { method: "POST" })</script><a href=${note(web.other, "away")}>Away</a>`;
    await web.valueAfter(page, [click("a")], "1", SECRETS);
    const [sent, kept] = ["blue,Bearer abc", ","];
    expect(seen).toEqual({ bounce: sent, home: sent, data: sent, landing: kept, image: kept, frame: kept, away: kept });
  });

  test("a Cookie, Referer or User-Agent among the headers is sent, and Host is named as ignored", async () => {
    const headers = { Cookie: "a=1", Referer: "https://example.com/from", "User-Agent": "Probe/2", Host: "elsewhere" };
    const { step_results, warnings } = await web.sequence(echo(web.site), [evaluate(HEADERS)], {
      headers,
      cookies: ["b=2"],
    });
    expect(step_results[0].result).toMatchObject({
      referer: headers.Referer,
      "user-agent": "Probe/2",
      host: web.site.host,
    });
    expect([step_results[0].result.cookie.split("; ").sort(), warnings]).toMatchObject([
      ["a=1", "b=2"],
      [{ code: "header_ignored" }],
    ]);
  });

  test("cookies are taken as people copy them", async () => {
    const cookies = [
      "a=1; b=x=y",
      "c=3; Path=/; HttpOnly",
      { name: "d", value: "4", domain: web.site.host },
      { name: "e", value: "5", sameSite: "no_restriction", expires: -1 },
      { name: "far", value: "6", domain: "example.com" },
      { name: "old", value: "7", expires: 1 },
    ];
    expect((await read(HEADERS, { cookies }, echo(web.site))).cookie.split("; ").sort()).toEqual([
      "a=1",
      "b=x=y",
      "c=3",
      "d=4",
      "e=5",
    ]);
    const refused = await web.api.call("/screenshot", { html: "Hi", cookies: [{ name: "a;b", value: "secret" }] });
    expect([refused.status, refused.json.issues[0].path, refused.json.error.includes("secret")]).toEqual([
      400,
      "cookies",
      false,
    ]);
  });

  test("authState is there before the first script, and only for its call", async () => {
    const page = web.site.page("<script>first = [document.cookie, localStorage.token ?? null]</script>");
    const authState = {
      cookies: [{ name: "s", value: "1" }],
      localStorage: [{ origin: web.site.origin, items: [{ name: "token", value: "t" }] }],
    };
    expect([await read("first", { authState }, page), await read("first", {}, page)]).toEqual([
      ["s=1", "t"],
      ["", null],
    ]);
  });
});

describe("cleaning", { concurrent: true }, () => {
  test("injectCss, injectJs and hideSelectors work under a strict content security policy", async () => {
    const url = strict("<p class=ad>Ad</p><div id=box></div>");
    const injectCss = "body{margin:0} #box{height:50px;background:red} .on{background:lime!important}";
    const shot = await web.shoot(url, { injectCss, injectJs: "box.className = 'on'", hideSelectors: [".ad"] });
    expect([shot.column(5), shot.warned]).toEqual(["green 50, white 670", []]);
  });

  test("bypassCSP lets a page's blocked script run, and a failing injectJs is a warning", async () => {
    const url = strict("<script>window.ran = true</script>");
    expect([await read("!!window.ran", {}, url), await read("!!window.ran", { bypassCSP: true }, url)]).toEqual([
      false,
      true,
    ]);
    expect((await web.shoot("<p>", { injectJs: "nope()" })).warned).toEqual(["inject_js_failed"]);
  });

  test("hideSelectors reaches late elements, shadow roots and frames, in any selector form", async () => {
    const framed = web.other.page(`<body style=margin:0>${block("red", 50, "", "id=x")}${block("green", 50)}`);
    const page = `<div><template shadowrootmode=open>${block("red", 50, "", "class=ad")}</template></div><div style="background:red">Sponsored</div>
      <iframe src=${framed} style="display:block;border:0;height:50px"></iframe>
      <script>document.adoptedStyleSheets = []; setTimeout(() => document.body.insertAdjacentHTML("afterbegin", '${block("red", 50, "", "class=ad")}'), 100)</script>`;
    const shot = await web.shoot(page, {
      hideSelectors: [".ad", "text=Sponsored", "iframe >>> #x"],
      injectCss: "html{background:blue}",
    });
    expect(shot.column(200)).toBe("green 50, blue 670");
  });

  test("blockRequests and blockResources stop only what they name", async () => {
    const asked = [];
    const watched = (name) => web.site.route(`/block/${name}`, (_, response) => response.end(void asked.push(name)));
    const page = `<img src=${watched("a.png")}><script src=${watched("keep.js")}></script><script src=${watched("promo-1.js")}></script><script>fetch("${watched("data")}")</script>`;
    await web.shoot(page, { blockRequests: ["promo-*.js"], blockResources: ["image", "fetch"] });
    expect(asked).toEqual(["keep.js"]);
  });

  test.each([
    [{}, ["ad", "tracker", "chat", "library"]],
    [{ blockAds: true }, ["tracker", "chat", "library"]],
    [{ blockTrackers: true }, ["ad", "chat", "library"]],
    [{ blockChats: true }, ["ad", "tracker", "library"]],
  ])("%o leaves %o", async (options, left) => {
    const hosts = {
      ad: "securepubads.g.doubleclick.net",
      tracker: "cdn.mxpnl.com",
      chat: "static.olark.com",
      library: "cdn.jsdelivr.net",
    };
    const scripts = Object.entries(hosts).map(([kind, host]) => {
      const url = web.site.route(`/${kind}.js`, (_, response) => response.end(`loaded.push("${kind}")`));
      return `<script src=${url.replace("127.0.0.1", host)}></script>`;
    });
    expect(await read("loaded", options, `<script>loaded = []</script>${scripts.join("")}`)).toEqual(left);
  });

  test("a company's own site keeps its scripts, and a sign-in button is no tracker", () => {
    expect(thirdPartyOf("https://widget.intercom.io/a", "https://www.intercom.com/")).toBeUndefined();
    const facebook = ["sdk.js", "fbevents.js"].map((name) =>
      thirdPartyOf(`https://connect.facebook.net/en_US/${name}`, "https://shop.test/"),
    );
    expect(facebook).toEqual([undefined, "tracker"]);
  });
});

describe("waiting and dialogs", { concurrent: true }, () => {
  test("waitForSelector and delay wait for what auto would not", async () => {
    const page = `<script>setTimeout(() => (document.body.innerHTML = '${block("green", 720, "", "id=late")}'), 2200)</script><p>`;
    const shots = await Promise.all(
      [{ waitForSelector: "#late" }, { delay: 2400 }].map((options) => web.shoot(page, options)),
    );
    expect(shots.map((shot) => shot.at(5, 5))).toEqual(["green", "green"]);
    const never = await web.api.call("/screenshot", { html: "Hi", waitForSelector: "#never", navigationTimeout: 3000 });
    expect([never.status, never.json.code]).toEqual([422, "selector_not_found"]);
  });

  test.each([
    ["dismiss", [false, null]],
    ["accept", [true, "Ann"]],
  ])("dialogs: %s answers and reports them", async (dialogs, answers) => {
    const page = `<button onclick="said = [confirm('Sure?'), prompt('Name?', 'Ann')]">Go</button>`;
    const { step_results } = await web.sequence(page, [click("button"), evaluate("said")], { dialogs });
    expect([step_results[0].dialogs.map(({ text }) => text), step_results[1].result]).toEqual([
      ["Sure?", "Name?"],
      answers,
    ]);
  });
});
