import * as fc from "fast-check";
import { expect, test } from "vitest";
import { phraseOf } from "../../lib/evidence/passages.ts";
import { telemetryName } from "../../lib/ledger/names.ts";
import { saysFailure } from "../../lib/lexicon/meaning.ts";
import { textMatcher } from "../../lib/text/match.ts";
import { shortUrl } from "../../lib/text/short-url.ts";
import { matchesUrl, matchesWildcard } from "../../lib/text/url-pattern.ts";
import { affirms } from "../../lib/verdict/expectations/mentions.ts";
import { PAGE, sent } from "./evidence.ts";

const SEEDED = { seed: 5, numRuns: 500 };

test.each([
  ["/home", "/home?tab=1#top", true],
  ["/home", "/home/", true],
  ["/home", "/homes", false],
  ["/home", "/login?next=/home", false],
  ["*/home", "/login?next=/home", false],
  ["/home?a=1&b=2", "/home?b=2&a=1", true],
  ["/home?a=1", "/home?a=1&b=2", false],
  ["/home#top", "/home#end", false],
  ["/#/orders/*", "/#/orders/7?tab=1", true],
  ["/orders/*", "/orders/7", true],
  ["/orders/*", "/orders/", false],
  ["/*", "/", true],
  ["/café", "/caf%C3%A9", true],
  ["/search?q=red shoes", "/search?q=red+shoes", true],
  ["*q=shoes*", "/search?q=shoes&page=2", true],
  ["shop.test/home", "/home", true],
  ["https://shop.test/home", "/home?error=1", false],
  ["https://other.test/home", "/home", false],
  ["https://*.test/home", "/home", true],
])("the address pattern %s against %s is %s", (pattern, path, matches) => {
  expect(matchesUrl(pattern, `https://shop.test${path}`)).toBe(matches);
});

test("a wildcard means what .* means", async () => {
  const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  await fc.assert(
    fc.property(from("a", "b", "*"), from("a", "b"), (pattern, text) => {
      expect(matchesWildcard(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
    }),
    SEEDED,
  );
});

test("an address matches itself, and its path", async () => {
  await fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (address) => {
      const { href, pathname } = new URL(address);
      fc.pre(!href.includes("*"));
      expect([matchesUrl(href, href), matchesUrl(pathname, href)]).toEqual([true, true]);
    }),
    SEEDED,
  );
});

test.each([
  ["Not saved", "saved"],
  ["Your changes haven’t been saved", "saved"],
  ["Could not add: Buy milk", "Buy milk"],
  ["Failed to get the file uploaded", "uploaded"],
  ["Saved: no", "saved"],
  ["Saved?", "saved"],
  ["Files saved: 0", "saved"],
  ["It will be deleted tomorrow", "deleted"],
  ["Partially imported", "imported"],
  ["Nie zapisano zmian", "zapisano"],
  ["Não foi salvo", "salvo"],
  ["저장하지 못했습니다", "저장"],
  ["保存失败", "保存"],
])("'%s' does not affirm '%s'", (text, phrase) => {
  const match = textMatcher(phrase);
  expect(match(text)).toHaveLength(1);
  expect(affirms(text, match)).toBe(false);
});

test.each([
  ["Not sent, but saved", "saved"],
  ["No errors: saved", "saved"],
  ["Invoice no. 12 saved", "saved"],
  ["Saved. Not what you wanted?", "saved"],
  ["Saved 0.5 seconds ago", "saved"],
  ["Not saved", "not saved"],
  ["Your parcel will be in Oslo", "Oslo"],
])("'%s' affirms '%s'", (text, phrase) => {
  expect(affirms(text, textMatcher(phrase))).toBe(true);
});

test("a negation reaches to the end of its sentence and no further", async () => {
  const denials = ["not saved", "never saved", "wasn't saved", "NICHT gespeichert", "не сохранено"].map((each) =>
    each.split(" "),
  );
  const filler = fc
    .array(fc.constantFrom("really", "ever", "fully", "yet"), { maxLength: 4 })
    .map((words) => words.join(" "));
  await fc.assert(
    fc.property(fc.constantFrom(...denials), filler, ([negator, saved], between) => {
      expect(affirms(`It ${negator} ${between} ${saved}`, textMatcher(saved))).toBe(false);
      expect(affirms(`It ${negator} ${between} waited. ${saved}`, textMatcher(saved))).toBe(true);
    }),
    SEEDED,
  );
});

test.each([
  ["Upload failed", true],
  ["Changes were not saved", true],
  ["İşlem başarısız", true],
  ["Speichern fehlgeschlagen", true],
  ["Imported with 0 errors", false],
  ["Errors: 0", false],
  ["This can’t be undone", false],
  ["Call us if something is wrong", false],
  ["Conflict resolved", false],
  ["Non è stato possibile completare l’ordine", true],
  ["Die Datei konnte leider nicht geöffnet werden", true],
  ["Något gick fel", true],
  ["Sipariş oluşturulamadı", true],
  ["Δεν ήταν δυνατή η αποθήκευση", true],
  ["Попробуйте ещё раз", true],
  ["请稍后重试", true],
  ["Importation terminée sans erreur", false],
  ["Das kann nicht rückgängig gemacht werden", false],
  ["成功 5 件、失敗 0 件", false],
  ["成功 5 件、失敗 10 件", true],
  ["The task “Fix the error” was deleted", false],
  ['The task "Fix it" could not be deleted', true],
  ['Sent, and the server said: "Access denied" again', true],
])("whether '%s' reports a failure", (text, fails) => {
  expect(saysFailure(text)).toBe(fails);
});

test.each([
  ["/analytics/event", {}, "clear"],
  ["/g/collect", {}, "clear"],
  ["/api/log", {}, "possible"],
  ["/api/events", { namesEvent: true }, "clear"],
  ["/api/events", {}, undefined],
  ["/api/collect-payment", {}, undefined],
  ["/api/orders/7/track", {}, undefined],
  ["/api/metrics/7", { method: "DELETE" }, undefined],
])("whether %s %j is named as analytics are", (path, more, name) => {
  expect(telemetryName(sent(path, more), PAGE)).toBe(name);
});

test("on a page about analytics, a path with that word is the product", () => {
  expect(telemetryName(sent("/api/analytics/report"), "https://shop.test/analytics")).toBeUndefined();
});

test.each([
  ["text=Saved", "Saved"],
  ['text="Saved (2)"', "Saved (2)"],
  [`li:has-text("Ann's list (old)")`, "Ann's list (old)"],
  ["li:has-text(Ann)", "Ann"],
  ['li:text-is("Ann"):visible', "Ann"],
  ['tr:has-text("Hose") td:has-text("No")', "No"],
  ['tr:has-text("Hose") [aria-label="No"]', undefined],
  ['tr:has-text("Hose") svg:not(.on)', undefined],
])("an element found by %s must show %s", (selector, phrase) => expect(phraseOf({ selector })).toBe(phrase));

test.each([
  ["/orders?token=1", "/orders"],
  ["/#/orders/7?token=1", "/#/orders/7"],
  ["/#access_token=1", "/"],
])("a summary calls %s %s", (path, short) =>
  expect(shortUrl(`https://shop.test${path}`, "https://shop.test/")).toBe(short),
);
