// Playwright does the clicking in a Chrome that is running, and Afterimage says what came of it.
// Any program that drives that Chrome would do. Usage: own-chrome.ts [CDP_URL] [PAGE_URL]
import { chromium } from "@playwright/test";
import { afterimage } from "./connect.ts";

const [cdpUrl = "http://127.0.0.1:9222", url = "http://127.0.0.1:3000/demo?fault=silent"] = process.argv.slice(2);

await using browser = await chromium.connectOverCDP(cdpUrl);
await using page = await (browser.contexts()[0] ?? browser).newPage();
await page.goto(url);

const { session_id } = await afterimage.createSession({ cdpUrl, tab: page.url() });
await page.click("#save");
const { verdict, summary } = await afterimage.verify({
  session_id,
  expect: [{ type: "text", text: "Settings saved" }],
});
console.log(`${verdict}: ${summary}`);
await afterimage.deleteSession(session_id);
