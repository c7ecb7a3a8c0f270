import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ApiError } from "../../lib/contract/errors.ts";
import { secretsInAddresses, secretsOf } from "../../lib/secrets/gather.ts";
import { hideInError, hideSecrets } from "../../lib/secrets/hide.ts";
import { clipped } from "../../lib/verdict/explain/wording.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const inForm = (text) => String(new URLSearchParams({ _: text })).slice(2);
const ENCODINGS = {
  "as it is": (text) => text,
  "URL-encoded": encodeURIComponent,
  "URL-encoded twice": (text) => encodeURIComponent(inForm(text)),
  "URL-encoded in small letters": (text) => encodeURIComponent(text).replace(/%../g, (hex) => hex.toLowerCase()),
  "partly URL-encoded": (text) => text.replace(/[ "<>]|[^ -~]+/g, encodeURIComponent),
  "form-encoded": inForm,
  "JSON-escaped": inJson,
  "JSON-escaped twice": (text) => inJson(inJson(text)),
  "JSON-escaped to ASCII": (text) =>
    inJson(text).replace(/[^ -~]|[<&]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  "HTML-escaped": (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
  "with its spaces squeezed": (text) => text.replace(/\s+/g, " "),
  "in capitals": (text) => text.toUpperCase(),
};
const passwords = fc
  .string({ unit: fc.constantFrom(..."abnuXZ0127 %&+=/\\\"'<#;é漢🔑"), minLength: 4, maxLength: 80, size: "max" })
  .map((middle) => `q9${middle}9q`);

test.for(Object.entries(ENCODINGS))("a secret is hidden %s, and the text round it stays", async ([, encode]) => {
  const isHidden = (secret) => {
    expect(hideSecrets(`Bad: ${encode(secret)}, sorry`, [` ${secret} `])).toBe("Bad: [hidden], sorry");
  };
  await fc.assert(fc.property(passwords, isHidden), SEEDED);
});

test("a secret that is cut short, with or without an ellipsis, shows at most five characters", () => {
  const secret = "k7Qp-pässword/with&Tail-0123456789-abcdefghijklmnopqrstuvwxyz";
  const lead = "The server turned the request down, and said: ";
  for (const form of [secret, encodeURIComponent(secret)])
    for (let length = 1; length < form.length; length++)
      for (const cut of [clipped(lead + form, lead.length + length), `(${lead}${form.slice(0, length)}).`]) {
        const left = hideSecrets(cut, [secret]).replace(lead, "").replace("[hidden]", "");
        expect(left.replace(/%[\dA-F]{0,2}|[()….]/g, "").length, cut).toBeLessThanOrEqual(5);
      }
});

test.for([
  ["4000056655665556", "Card 4000 0566 5566 5556 failed", "Card [hidden] failed"],
  ["4000 0566 5566 5556", "?card=4000056655665556&n=4000-0566-5566-5556", "?card=[hidden]&n=[hidden]"],
  ["4000056655665556", "?n=4000+0566%205566+5556, 4000 0566 55…", "?n=[hidden], [hidden]…"],
  ["5551234567", "+1 (555) 123-4567", "+1 ([hidden]"],
  ["482913", "Code 482 913. 5 minutes left, of 1482 913 in all", "Code [hidden]. 5 minutes left, of 1482 913 in all"],
  ["notable", "It is not able to", "It is not able to"],
])("%s is hidden however its digits are grouped: %s", ([secret, text, hidden]) => {
  expect(hideSecrets(text, [secret])).toBe(hidden);
});

test("a value without the secret comes back equal", async () => {
  const isKept = (value) => {
    expect(JSON.stringify(hideSecrets(value, ["q9-zebra-9q"]))).toBe(JSON.stringify(value));
  };
  await fc.assert(fc.property(fc.jsonValue(), isKept), SEEDED);
});

test("a short password is hidden as a word, and not inside one", () => {
  expect(hideSecrets("Test the latest: test, ?next=%3Fpw%3Dtest, 1234 of 912345", ["test", "1234"])).toBe(
    "Test the latest: [hidden], ?next=%3Fpw%3D[hidden], [hidden] of 912345",
  );
});

test("verdicts, codes, selectors, names, ids and links survive a password that equals them", () => {
  const image = { id: "img_127", url: "http://127.0.0.1/images/1.a.img_127.9.x", width: 1, height: 1, data: "127" };
  const outputs = [{ name: "password", content_type: "image/png", image }];
  const answer = { verdict: "pass", action: "click", selector: "#password", outputs, reportUrl: image.url };
  expect(hideSecrets(answer, ["pass", "click", "password", "127"])).toEqual(answer);
});

test("a secret is hidden in a selector, in a form's action and in a field of any name", () => {
  const answer = { selector: 'a[href="?t=fir-cone-7"]', action: "/go?t=fir-cone-7", later: [{ x: "fir-cone-7" }] };
  expect(JSON.stringify(hideSecrets(answer, ["fir-cone-7"]))).not.toContain("fir");
});

test("what a script returned is kept only when asked", () => {
  const step = { action: "evaluate", result: { token: "fir-cone-7" }, url: "/?fir-cone-7" };
  expect(hideSecrets(step, ["fir-cone-7"], { keepScriptResults: true })).toEqual({ ...step, url: "/?[hidden]" });
  expect(hideSecrets(step, ["fir-cone-7"]).result).toEqual({ token: "[hidden]" });
});

test("an error keeps its code, and loses the secret from its message, its stack and its cause", () => {
  const error = new ApiError("internal", "At fir-cone-7", { hint: "fir-cone-7" }, { cause: new Error("fir-cone-7") });
  const hidden = hideInError(error, ["fir-cone-7"]);
  expect(hidden.toFailure()).toEqual({ code: "internal", error: "At [hidden]", hint: "[hidden]" });
  expect(hidden.stack + hidden.cause.stack).not.toContain("fir-cone");
});

const stored = (items) => ({
  authState: {
    localStorage: [{ origin: "http://a.test", items: Object.entries(items).map(([name, value]) => ({ name, value })) }],
  },
});
const gathered = (page, steps = []) => secretsOf({ page, steps });

test.for([
  ["a token in the query", { url: "http://a.test/?access_token=fir%2Dcone-7&page=2" }],
  ["a token in the fragment", { url: "http://a.test/#id_token=fir-cone-7" }],
  ["a password in the address", { url: "http://kim:fir-cone-7@a.test/" }],
  ["the password in a Basic header", { authorization: `Basic ${btoa("kim:fir-cone-7")}` }],
  ["one cookie of a Cookie header", { headers: { Cookie: "lang=en; sid=fir-cone-7" } }],
  ["a stored token", stored({ token: "fir-cone-7" })],
  ["a token inside stored JSON", stored({ root: JSON.stringify({ user: JSON.stringify({ jwt: "fir-cone-7" }) }) })],
])("%s is a secret", ([, page]) => {
  expect(gathered(page)).toContain("fir-cone-7");
});

test("a stored value that looks random is a secret under any name", () => {
  expect(gathered(stored({ t: "9f8a7b6c5d4e3f2a1b0c" }))).toEqual(["9f8a7b6c5d4e3f2a1b0c"]);
});

test("settings, drafts, ids, dates and addresses are no secrets", () => {
  const page = {
    url: "http://a.test/?author=shakespeare&key=created_at&code=SUMMER2030&show_password=true",
    cookies: ["lang=en", "back=%2Fdashboard"],
    ...stored({
      theme: "dark",
      seen: "1",
      draft: "Buy some more milk",
      auth: JSON.stringify({ token_type: "bearer-token", email: "kim@a.test", at: "2030-01-02T03:04:05Z" }),
      todos: JSON.stringify([{ id: "9f8a7b6c5d4e3f2a1b0c", list: "3b241101-e2bb-4255-8caf-4136c566a962" }]),
    }),
  };
  expect(gathered(page, [{ action: "fill", selector: "#name", value: "Kim Lee" }])).toEqual([]);
});

test("what is typed is a secret once the browser says that the field was for a password", () => {
  const task = { page: {}, steps: [{ action: "fill", selector: "#word", value: "fir-cone-7" }] };
  expect(secretsOf(task, { outcomes: [{ secret: true }] })).toEqual(["fir-cone-7"]);
});

test("an address is found inside a sentence", () => {
  expect(secretsInAddresses({ actual: "It is at http://a.test/?token=fir-cone-7." })).toEqual(["fir-cone-7"]);
});
