import { describe, expect, test } from "vitest";
import { asksForConsent, isRefusal } from "../../lib/injected/banners/wording.ts";
import { block, click, evaluate, useBrowser } from "./harness.ts";

const web = useBrowser();
const ON = { blockBanners: true };
const USES = "We use cookies to measure traffic on this website.";
const bar = (inside) =>
  `<div style="position:fixed;inset:auto 0 0;height:200px;background:red;z-index:9">${inside}</div>`;
const answers = (...labels) =>
  labels.map((label) => `<button onclick="window.said=this.innerText">${label}</button>`).join("");
const VEIL = '<div style="position:fixed;inset:0;background:#0008"></div>';

describe("wording", () => {
  test.each([
    ["We use cookies.", "OK"],
    ["This website uses cookies.", "Learn more"],
    ["This site uses cookies to keep our recipes free.", "Got it"],
    ["Your privacy matters. Cookies help us run things.", "Accept all"],
    ["Wir verwenden Cookies, um unsere Webseite zu verbessern.", "Alle akzeptieren"],
    ["Ce site utilise des cookies.", "Tout refuser"],
    ["Utilizamos cookies propias y de terceros.", "Aceptar"],
    ["Questo sito utilizza i cookie.", "Accetta"],
    ["Wij gebruiken cookies.", "Akkoord"],
    ["Ta strona używa ciasteczek.", "Rozumiem"],
    ["Мы используем файлы cookie на этом сайте.", "Принять"],
    ["当サイトではクッキーを使用しています。", "同意する"],
    ["本网站使用Cookie。", "接受"],
  ])("%s asks for consent", (text, label) => expect(asksForConsent(text, [label], false)).toBe(true));

  test.each([
    ["Sam invites you to the team.", "Accept"],
    ["We use cookies from the oven as a crust. Add this recipe?", "Accept"],
    ["Describe how your site uses cookies.", "Save"],
    ["Add 12 cookies to your order?", "OK"],
    ["Clear the cookies that this site uses? You will be signed out.", "OK"],
    ["Our terms and our cookie policy have changed.", "Accept"],
    ["Cookies must be enabled to sign in.", "Close"],
  ])("%s does not", (text, label) => expect(asksForConsent(text, [label], false)).toBe(false));

  test("a refusal that costs money is not pressed", () => {
    expect(["Reject all", "Nur notwendige", "Reject and subscribe", "Accept"].map(isRefusal)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

describe("in the browser", { concurrent: true }, () => {
  const managed = (modal) => {
    const dist = web.site.folder("consent", "node_modules/vanilla-cookieconsent/dist");
    const preferencesModal = { title: "Choices", acceptNecessaryBtn: "None of it", sections: [] };
    const consentModal = { title: "Hello", description: "This site uses cookies.", acceptAllBtn: "Yes", ...modal };
    const settings = {
      hideFromBots: false,
      disablePageInteraction: true,
      categories: { necessary: { enabled: true, readOnly: true }, analytics: {} },
      language: { default: "en", translations: { en: { consentModal, preferencesModal } } },
    };
    return `<link rel=stylesheet href=${dist}cookieconsent.css>${block("green", 2000)}
      <script src=${dist}cookieconsent.umd.js></script><script>CookieConsent.run(${JSON.stringify(settings)})</script>`;
  };

  test.each([{ acceptNecessaryBtn: "Nope" }, { showPreferencesBtn: "Let me see" }])(
    "vanilla-cookieconsent with %o is opted out of, by buttons that only its rule knows",
    async (modal) => {
      expect((await web.shoot(managed(modal))).column(1100)).not.toBe("green 720");
      expect((await web.shoot(managed(modal), ON)).column(1100)).toBe("green 720");
      const choice = "[CookieConsent.validConsent(), CookieConsent.getUserPreferences().acceptType]";
      expect(await web.valueAfter(managed(modal), [], choice, ON)).toEqual([true, "necessary"]);
    },
  );

  test("a manager that is driven through its script is opted out of", async () => {
    const page = `${bar(USES).replace("<div", "<div id=CybotCookiebotDialog")}<script>
      Cookiebot = { dialog: { visible: true }, hasResponse: false, withdraw() { window.said = "no" }, hide() {} }</script>`;
    expect(await web.valueAfter(page, [], "window.said", ON)).toBe("no");
  });

  test("a home-made banner is refused where it can be, and never accepted", async () => {
    expect(await web.valueAfter(bar(USES + answers("Accept", "Decline")), [], "window.said", ON)).toBe("Decline");
    expect(await web.valueAfter(bar(USES + answers("Accept")), [], "window.said ?? 'nothing'", ON)).toBe("nothing");
  });

  test.each([
    [
      "with a backdrop and a scroll lock",
      `<style>html,body{height:100%;overflow:hidden}</style>${VEIL}${bar(USES + answers("OK"))}`,
    ],
    ["in a modal dialog", `<dialog id=d>${USES}${answers("OK")}</dialog><script>d.showModal()</script>`],
    ["in a shadow root", `<div><template shadowrootmode=open>${bar(USES + answers("OK"))}</template></div>`],
    [
      "in the flow of the page",
      `<div class=cookie-banner><p class=cookie-banner-text>${USES}</p>${answers("OK")}</div>`,
    ],
  ])("a banner %s leaves a clean page", async (_, banner) => {
    expect((await web.shoot(banner + block("green", 1500), { ...ON, fullPage: true })).column(640)).toBe("green 1500");
  });

  test("a banner that is about to fade in is left out of the picture", async () => {
    const late = `<div id=b style="visibility:hidden;transition:visibility 1s 30s">${bar(USES + answers("OK"))}</div>
      <script>setTimeout(() => b.style.visibility = "visible", 100)</script>`;
    // On a large page the watch rests between its sweeps.
    const large = `<div hidden>${"<i>x</i>".repeat(60_000)}</div>`;
    expect((await web.shoot(large + late + block("green", 720), ON)).column(640)).toBe("green 720");
  });

  test("a banner in a frame from another origin goes, with its wrapper", async () => {
    const notice = web.other.page(`${USES}<button onclick="parent.postMessage('no', '*')">Reject all</button>`);
    const page = `${block("green", 720)}${bar(`<iframe src=${notice}></iframe>`)}<script>onmessage = (e) => said = e.data</script>`;
    expect((await web.shoot(page, ON)).column(640)).toBe("green 720");
    expect(await web.valueAfter(page, [], "window.said", ON)).toBe("no");
  });

  test("an ordinary dialog keeps its backdrop when the banner beside it goes", async () => {
    const dialog = `<div role=dialog style="position:fixed;inset:100px 0 auto;height:100px;background:blue">Bake the cookies now? ${answers("Accept", "Decline")}</div>`;
    const page = block("green", 720) + VEIL + dialog + bar(USES + answers("OK"));
    expect((await web.shoot(page, ON)).column(1000)).toMatch(/^0,1\d\d,0 100, blue 100, 0,1\d\d,0 520$/);
    expect(await web.valueAfter(page, [], "window.said ?? 'nothing'", ON)).toBe("nothing");
  });

  test("banners that come late, or on the next page, do not get in the way", async () => {
    const wall = VEIL + bar(USES + answers("Reject"));
    const next = web.site.page(`<button id=go onclick="window.went=true">Go</button>${wall}`);
    const page = `<a href=${next}>Next</a><script>late = () => document.body.insertAdjacentHTML("beforeend", ${JSON.stringify(wall)})</script>`;
    const steps = [evaluate("void setTimeout(late, 50)"), { action: "wait", ms: 200 }, click("a"), click("#go")];
    expect(await web.valueAfter(page, steps, "[went, said]", ON)).toEqual([true, "Reject"]);
  });

  test("settings that the caller opens stay open", async () => {
    const page = `<button onclick="panel.hidden=false">Cookie settings</button><div id=panel hidden>${bar(USES + answers("Reject"))}</div>`;
    expect(
      await web.valueAfter(
        page,
        [click("text=Cookie settings")],
        "[panel.firstChild.checkVisibility(), window.said]",
        ON,
      ),
    ).toEqual([true, null]);
  });

  test("turning a banner down is no evidence that a step worked", async () => {
    const banner = bar(
      `${USES}<button onclick="fetch('/reply?status=500', { method: 'POST' }); this.parentNode.remove()">Reject</button>`,
    );
    const url = web.site.page(`<h1>Shop</h1><button id=dead>Save</button>${banner}`);
    const loaded = await web.api.ok("/verify", { url, ...ON, expect: [{ type: "text", text: "Shop" }] });
    expect([loaded.verdict, loaded.problems]).toEqual(["pass", []]);
    const acted = await web.api.ok("/verify", { url, ...ON, steps: [click("#dead")], timeoutSec: 2 });
    expect(acted.problems.map(({ code }) => code)).toEqual(["no_effect"]);
  });
});
