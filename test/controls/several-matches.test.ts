import { expect, test } from "vitest";
import { click, evaluate, fill, useBrowser } from "../pages/harness.ts";

const web = useBrowser();
const HEARS = `<script>hits = []; addEventListener("click", (event) => { event.preventDefault(); hits.push(event.target.closest("[id]")?.id) })</script>`;
const each = (draw) => ["Ann", "Bob"].map(draw).join("");
const TABLE = `<table><tr><th>Name<th>Delete${each((name) => `<tr id=${name}><td>${name}<td><input name=hours><td><button>Delete</button>`)}</table>`;

async function tried(page, ...steps) {
  const { step_results, warnings } = await web.sequence(page + HEARS, [
    ...steps.map((step) => ({ timeout: 500, optional: true, ...step })),
    evaluate("hits"),
  ]);
  const { code, error } = step_results.at(-2);
  return { code, error, hits: step_results.at(-1).result, warnings };
}

test("a selector that fits several rows is refused with a list of them, whose numbers nth takes", async () => {
  const page = `<button hidden>Delete</button>${TABLE}`;
  expect(await tried(page, click("text=Delete"))).toMatchObject({
    code: "ambiguous_selector",
    error: expect.stringContaining('nth 0: "Delete" in "Ann"; nth 1: "Delete" in "Bob"'),
    hits: [],
  });
  expect(await tried(page, click("text=Delete", { nth: 1 }), click("text=Delete", { nth: 2 }))).toMatchObject({
    code: "selector_not_found",
    hits: ["Bob"],
    warnings: [],
  });
});

test.concurrent.each([
  ["cards", each((name) => `<div><h3>${name}</h3><p><button>Delete</button></div>`)],
  ["cards in one form", `<form>${each((name) => `<div>${name} <button onclick=0>Delete</button></div>`)}</form>`],
  ["rows in one form", `<form>${TABLE}</form>`],
  ["a form for each", each((name) => `<form action=/${name}><button>Delete</button></form>`)],
  ["a flat grid", `<div>${each((name) => `<span>${name}</span><button>Delete</button>`)}</div>`],
  ["links with one address", `<ul>${each((name) => `<li>${name} <a href=/delete data-id=${name}>Delete</a>`)}</ul>`],
  ["rows under a toolbar", `<button>Delete</button>${TABLE}`],
  [
    "components",
    each((name) => `<x-row><template shadowrootmode=open>${name} <button>Delete</button></template></x-row>`),
  ],
  ["frames", each((name) => `<iframe srcdoc="${name} <button>Delete</button>"></iframe>`)],
])("nothing is clicked in %s", async (_, page) => {
  expect(await tried(page, click("text=Delete"))).toMatchObject({ code: "ambiguous_selector", hits: [] });
});

test.concurrent.each([
  [
    "two buttons of one form",
    "<form><div>Edit <button id=it>Go</button></div><input><div>Unsaved <button>Go</button></div></form>",
  ],
  ["two links to one page", "<ul><li>Top <a id=it href=/a>Go</a><li>Bottom <a href=/a>Go</a></ul>"],
  ["a heading and its button", "<h1>Go</h1><button id=it>Go</button>"],
  ["an inert button and a live one", "<div inert><button>Go</button></div><button id=it>Go</button>"],
  [
    "rows behind a dialog",
    `<ul>${each((name) => `<li>${name} <button>Go</button>`)}</ul>
     <div style="position:fixed;inset:0;background:#0008"><div style="margin:20%;background:#fff">Sure? <button id=it>Go</button></div></div>`,
  ],
])("%s are not ambiguous", async (_, page) => {
  expect(await tried(page, click("text=Go"))).toMatchObject({ code: undefined, hits: ["it"], warnings: [] });
});

test("a toolbar that is drawn twice is no list of records", async () => {
  const bar = (id) => `<div class=bar><a href=/edit>Edit</a><button id=${id}>More</button></div>`;
  expect(await tried(`${bar("above")}<p>Order 7</p>${bar("below")}`, click("text=More"))).toMatchObject({
    hits: ["above"],
  });
});

test("typing, keys and a drop are refused too, and take nth", async () => {
  const key = { action: "press_key", key: "Enter", selector: "button" };
  const drop = { action: "drag", selector: "text=Name", to: "tr[id]" };
  for (const error of await web.errorsOf(TABLE, [fill("input", "8"), key, drop])) expect(error).toMatch(/^ambiguous/);
  const values = "[...document.querySelectorAll('input')].map(({ value }) => value)";
  expect(await web.valueAfter(TABLE, [fill("input", "8", { nth: 1 })], values)).toEqual(["", "8"]);
});

test("a list that the step before is still narrowing is waited for", async () => {
  const page = `<input id=q oninput="setTimeout(() => Ann.remove(), 300)">${TABLE}`;
  expect(await tried(page, fill("#q", "Bob"), click("text=Delete"))).toMatchObject({ hits: ["Bob"] });
});
