// TodoMVC in five frameworks, as published, and with faults put into their handlers and behind them.
import {
  type App,
  click,
  element,
  fails,
  fill,
  isUncertain,
  neverPasses,
  passes,
  press,
  saveAnswers,
  text,
  url,
} from "../scenario.ts";

const app = (framework: string, script = ""): App => ({
  path: `/npm/todomvc/examples/${framework}/index.html`,
  inject: `<script>${script}</script>`,
});
const adding = (title: string) => [fill("#new-todo", title), press("Enter", "#new-todo")];
const ADD = { steps: adding("Water the plants"), expect: [text("Water the plants")] };
const TWO = [...adding("Water the plants"), ...adding("Post the letter")];
const TICK = click("#todo-list li:first-child .toggle");
const REMOVE = {
  setup: TWO,
  steps: [
    { action: "hover", selector: "#todo-list li:first-child" } as const,
    click("#todo-list li:first-child .destroy"),
  ],
  expect: [text("Water the plants", { not: true })],
};

/** The apps keep their lists in local storage. These faults stand in its place, once the list has the new item. */
const onStore = (script: string) =>
  `const keep = Storage.prototype.setItem;
   Storage.prototype.setItem = function (key, value) { if (value.includes("plants")) { ${script} } keep.call(this, key, value) }`;
const SYNCS = onStore(`post("/api/save", value)`);
const FULL = onStore(`value = value.padEnd(6e6)`);
const swallow = (...events: string[]) =>
  events
    .map(
      (type) =>
        `addEventListener("${type}", (event) => event.target.matches("#new-todo, .destroy, form") && (event.stopPropagation(), event.preventDefault()), true);`,
    )
    .join("");
const DEAF = swallow("keydown", "keypress", "keyup", "submit");

export const todoApps = [
  ...["react", "vue", "angularjs", "backbone", "knockoutjs"].flatMap((framework) => [
    passes(`${framework}: an item is added and synced`, app(framework, SYNCS), ADD),
    isUncertain(`${framework}: the item shows, and its sync fails`, app(framework, SYNCS), {
      ...ADD,
      ...saveAnswers({ status: 500, ms: 200 }),
      problem: "request_failed",
    }),
  ]),
  passes("vue: an item is ticked off", app("vue"), {
    setup: TWO,
    steps: [TICK],
    expect: [text("1 item left"), element("li.completed", { count: 1 })],
  }),
  passes("backbone: an item is removed", app("backbone"), REMOVE),
  passes("angularjs: the filter shows what is left", app("angularjs"), {
    setup: [...TWO, TICK],
    steps: [click("text=Active")],
    expect: [url("*#/active"), text("Water the plants", { not: true })],
  }),
  fails("vue: Enter is not heard", app("vue", DEAF), ADD),
  fails("backbone: the cross is not heard", app("backbone", swallow("click")), REMOVE),
  neverPasses("vue: storage is full", app("vue", FULL), ADD),
  neverPasses("backbone: storage is full", app("backbone", FULL), ADD),
  neverPasses(
    "angularjs: the store has a bug, which the framework catches",
    app("angularjs", onStore("window.database.put(value)")),
    ADD,
  ),
  neverPasses(
    "knockoutjs: the list is drawn in white",
    { ...app("knockoutjs"), inject: "<style>#todo-list label { color: #fff !important }</style>" },
    ADD,
  ),
];
