import { afterAll, describe, expect, test } from "vitest";
import { launchChromium } from "../../lib/browser/chromium/launch.ts";
import { chromiumSettingsFrom } from "../../lib/browser/chromium/settings.ts";
import { openTab } from "./tab.ts";

const chromium = await launchChromium(chromiumSettingsFrom(process.env));
afterAll(() => chromium.kill());

async function fontsUsed(text, font) {
  const { show, session, run } = await openTab(chromium);
  await show(`<p style="font: ${font}">${text}</p>`);
  await run(() => document.body.offsetWidth);
  await Promise.all([session.send("DOM.enable"), session.send("CSS.enable")]);
  const { root } = await session.send("DOM.getDocument");
  const node = await session.send("DOM.querySelector", { nodeId: root.nodeId, selector: "p" });
  return (await session.send("CSS.getPlatformFontsForNode", node)).fonts.map((used) => used.postScriptName);
}

// Chrome on macOS draws with the system's fonts.
describe.runIf(process.platform === "linux")("the shipped fonts", () => {
  test.each([
    ["你好漢字こんにちはカナ", "NotoSansSC-Regular"],
    ["한국어", "NotoSansKR-Regular"],
    ["مرحبا", "NotoSansArabic-Regular"],
    ["שלום", expect.stringMatching(/Arimo|Hebrew/)],
    ["नमस्ते", "NotoSansDevanagari-Regular"],
    ["สวัสดี", "NotoSansThai-Regular"],
    ["বাংলা", "NotoSansBengali-Regular"],
    ["தமிழ்", "NotoSansTamil-Regular"],
    ["తెలుగు", "NotoSansTelugu-Regular"],
    ["ગુજરાતી", "NotoSansGujarati-Regular"],
    ["ಕನ್ನಡ", "NotoSansKannada-Regular"],
    ["മലയാളം", "NotoSansMalayalam-Regular"],
    ["ਪੰਜਾਬੀ", "NotoSansGurmukhi-Regular"],
    ["ଓଡ଼ିଆ", "NotoSansOriya-Regular"],
    ["සිංහල", "NotoSansSinhala-Regular"],
    ["မြန်မာ", "NotoSansMyanmar-Regular"],
    ["ខ្មែរ", "NotoSansKhmer-Regular"],
    ["ລາວ", "NotoSansLao-Regular"],
    ["አማርኛ", "NotoSansEthiopic-Regular"],
    ["ქართული", "NotoSansGeorgian-Regular"],
    ["Հայերեն", "NotoSansArmenian-Regular"],
    ["😀👍🏽🇫🇷❤️✅", expect.stringContaining("NotoColorEmoji")],
    ["Привет", "Arimo-Regular"],
  ])("draw %s", async (text, font) => expect(await fontsUsed(text, "16px sans-serif")).toEqual([font]));

  test.each([
    ["16px Arial", "Arimo-Regular"],
    ["bold 16px Helvetica", "Arimo-Bold"],
    ["italic 16px system-ui", "Arimo-Italic"],
    ["16px 'Times New Roman'", "Tinos-Regular"],
    ["bold italic 16px serif", "Tinos-BoldItalic"],
    ["16px 'Courier New'", "Cousine-Regular"],
    ["16px Menlo, monospace", "Cousine-Regular"],
    ["16px 'DejaVu Sans', serif", "Tinos-Regular"],
  ])("stand in for %s", async (font, used) => expect(await fontsUsed("Save 123", font)).toEqual([used]));
});
