// Real component libraries and editors, set through the outline's refs and read back from their own state.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { useBrowser } from "../pages/harness.ts";
import { openApp } from "./widget-app.ts";

const web = useBrowser();
const CODE = 'if (a) {\n  say("hi");\n}';
const EDITORS = ["CodeMirror 6", "CodeMirror 5", "Monaco", "Older Monaco"];
const LONG_CODE = Array.from({ length: 200 }, (_, index) => `call(${index});`).join("\n");

/** `[label, action, value, state afterwards]`, and for a step that must fail, what it says. */
const APPS = {
  antd: [
    ["Colour", "select", "Red", "red"],
    ["Colour", "select", "Pink", "red", /no option "Pink". It has: Dark red, Red/],
    ["Room", "select", "Room 120", "room-120"],
    ["Searched room", "select", "Room 14", "room-14"],
    ["Person", "select", "Anna Berg", "anna-berg"],
    ["Colours", "select", ["Red", "Green"], ["red", "green"]],
    ["Tags", "select", ["urgent", "q3"], ["urgent", "q3"]],
    ["Suggested", "fill", "Mauve", "Mauve"],
    ["Tree", "select", "Green", "green"],
    ["Day", "fill", "2026-01-31", "2026-01-31"],
    ["Early day", "fill", "2026-01-31", "2025-05-05", /did not take/],
    ["German day", "fill", "31.01.2026", "2026-01-31"],
    ["German day", "fill", "2026-02-27", "2026-01-31", /did not take/],
    ["Meeting", "fill", "2026-01-31 14:30:00", "2026-01-31 14:30:00"],
    ["Start date", "fill", "2026-01-31", null],
    ["End date", "fill", "2026-02-03", ["2026-01-31", "2026-02-03"]],
    ["Amount", "fill", "42", 42],
    ["Amount", "fill", "99", 42, /give at most 50/],
    ["Volume", "fill", "735", 735],
    ["Alerts", "check", undefined, true],
  ],
  mui: [
    ["Colour", "select", "Red", "red"],
    ["Room", "select", "room-120", "room-120"],
    ["Colours", "select", ["Red", "Green"], ["red", "green"]],
    ["Searched room", "select", "Room 14", "Room 14"],
    ["Searched room", "select", "Attic", "Room 14", /no option "Attic"/],
    ["Chips", "select", ["Red", "Green"], ["Red", "Green"]],
    ["Tags", "select", ["urgent", "q3"], ["urgent", "q3"]],
    ["Day", "fill", "2026-01-31", "2026-01-31"],
    ["Time", "fill", "14:30", "14:30"],
    ["Most", "fill", "70", [10, 70]],
    ["Least", "fill", "90", [10, 70], /give at most 70/],
    ["4 Stars", "check", undefined, 4],
    ["Volume", "fill", "735", 735],
    ["Alerts", "check", undefined, true],
  ],
  "react-select": [
    ["Colour", "select", "Red", "red"],
    ["Colour", "select", "Pink", "red", /no option "Pink"/],
    ["Room", "select", "Room 120", "room-120"],
    ["Person", "select", "Anna Berg", "anna-berg"],
    ["Colours", "select", ["Red", "Green"], ["red", "green"]],
    ["Tags", "select", ["urgent", "q3"], ["urgent", "q3"]],
    ["Locked", "select", "Red", "blue", /was clicked, and .* shows "Blue"/],
  ],
  "enhanced-selects": ["Choices", "Select2"].flatMap((library) => [
    [library, "select", "Red", "red"],
    [library, "select", "Pink", "red", /no option "Pink". It has: .*Dark red/],
    [`${library} plain`, "select", "dark-red", "dark-red"],
    [`${library} rooms`, "select", "Room 120", "room-120"],
    [`${library} many`, "select", ["Dark red", "green"], ["dark-red", "green"]],
  ]),
  editors: [
    ...EDITORS.flatMap((label) => [
      [label, "fill", LONG_CODE, LONG_CODE],
      [label, "type", " // end", `${LONG_CODE} // end`],
      [label, "fill", CODE, CODE],
    ]),
    ["Locked Monaco", "fill", "x", expect.stringMatching(/^line 0\n/), /did not take|read-only/],
    ["Phone", "type", "555010", "555010"],
    ["Phone", "type", "0199", "5550100199"],
    ["Phone", "fill", "2125550123", "2125550123"],
  ],
};

// The apps run side by side, and the steps on each in order.
const IN_ORDER = { concurrent: false };

describe.each(Object.keys(APPS))("%s", { concurrent: true }, (name) => {
  let app: Awaited<ReturnType<typeof openApp>>;
  beforeAll(async () => {
    app = await openApp(web, name);
  });
  afterAll(() => app.close());

  for (const [label, action, value, state, refusal] of APPS[name])
    test(
      `${action} ${JSON.stringify(value ?? "").slice(0, 24)} ${refusal ? "is refused by" : "sets"} ${label}`,
      IN_ORDER,
      async () => {
        const said = refusal ? expect.stringMatching(refusal) : "ok";
        expect(await app.act(label, action, value, refusal && { timeout: 2000 })).toEqual({ said, state });
      },
    );

  if (name === "enhanced-selects")
    test("a select is reached by its id, its label, and the selector that /inspect gives", IN_ORDER, async () => {
      const boxes = (await app.inspect()).elements
        .filter(({ role }) => role === "combobox")
        .sort((a, b) => a.rect.y - b.rect.y);
      const ways = [
        ...["#Choices", "text=Choices", boxes[0].selector].map((selector) => ["Choices", selector]),
        ...["#Select2", "text=Select2", boxes.at(-4).selector].map((selector) => ["Select2", selector]),
      ];
      const values = ["green", "blue", "red", "green", "blue", "red"];
      const { step_results } = await app.sequence(
        ways.flatMap(([label, selector], index) => [
          { action: "select", selector, value: values[index] },
          { action: "evaluate", script: `state.${label}` },
        ]),
      );
      expect(step_results.map(({ error, result }) => error ?? result).filter(Boolean)).toEqual(values);
    });

  if (name === "editors")
    test.each(EDITORS)("words that are selected in %s are replaced by typing", IN_ORDER, async (label) => {
      const selector = `role=textbox[name="${label}"]`;
      const { step_results } = await app.sequence([
        { action: "select_text", selector, text: "say" },
        { action: "type", value: "tell" },
        { action: "evaluate", script: `state["${label}"]` },
      ]);
      expect(step_results.map(({ error, result }) => error ?? result).filter(Boolean)).toEqual([
        CODE.replace("say", "tell"),
      ]);
    });
});
