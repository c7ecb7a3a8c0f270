import { describe, expect, test } from "vitest";
import { click, useBrowser } from "../pages/harness.ts";

const web = useBrowser();
const PHONE = { viewportDevice: "iphone_14_pro" };

/** What a pad of 200 by 200 px, at 100, 100, hears of these events. */
const heard = (events, what, steps, more = {}) =>
  web.valueAfter(
    `<meta name=viewport content="width=device-width">
    <div id=pad style="position:absolute;left:100px;top:100px;width:200px;height:200px;touch-action:none"></div>
    <script>heard = []; for (const type of "${events}".split(" ")) pad.addEventListener(type, (e) => heard.push(${what}))</script>`,
    steps,
    "heard",
    more,
  );

describe("the pointer", { concurrent: true }, () => {
  test("presses at a point of the screen or of an element", async () => {
    const steps = [
      { action: "click", x: 150, y: 120 },
      click("#pad", { x: 10, y: 20 }),
      click("#pad", { position: { x: 199, y: 0 } }),
    ];
    expect(await heard("click", "e.offsetX + ' ' + e.offsetY", steps)).toEqual(["50 20", "10 20", "199 0"]);
  });

  test("takes another button, and holds keys for that click alone", async () => {
    const steps = [
      click("#pad", { button: "right" }),
      click("#pad", { button: "middle" }),
      click("#pad", { modifiers: ["shift", "Cmd"] }),
      click("#pad"),
    ];
    expect(await heard("mousedown", "[e.button, e.shiftKey, e.ctrlKey].join()", steps)).toEqual([
      "2,false,false",
      "1,false,false",
      "0,true,true",
      "0,false,false",
    ]);
  });

  test("refuses a point outside the screen or the element", async () => {
    const steps = [{ action: "click", x: 5, y: 900 }, click("button", { x: 500, y: 5 })];
    expect(await web.errorsOf("<button>Go</button>", steps)).toEqual([
      expect.stringContaining("outside the viewport of 1280 by 720"),
      expect.stringContaining("has no point 500, 5"),
    ]);
  });

  test("drags through every point of a path, by mouse and by finger", async () => {
    const path = [10, 150, 40].map((x, index) => ({ x, y: 10 + 60 * index }));
    const steps = [{ action: "drag", selector: "#pad", path }];
    for (const [device, more] of [
      ["mouse", {}],
      ["touch", PHONE],
    ]) {
      const what = "[e.type, e.pointerType, e.offsetX, e.offsetY].join(' ')";
      expect(await heard("pointerdown pointermove pointerup", what, steps, more)).toEqual(
        expect.arrayContaining([
          `pointerdown ${device} 10 10`,
          `pointermove ${device} 150 70`,
          `pointerup ${device} 40 130`,
        ]),
      );
    }
  });

  test("turns the wheel over a pane, which scrolls", async () => {
    const page = `<div id=pane style="height:200px;overflow:auto"><p style="height:2000px"></div><p style="height:2000px">`;
    const steps = [{ action: "scroll", selector: "#pane", dy: 240 }];
    expect(await web.valueAfter(page, steps, "[pane.scrollTop, scrollY]")).toEqual([240, 0]);
  });

  test("is a finger on a phone, and clicks once", async () => {
    expect(await heard("touchstart touchend click", "e.type", [click("#pad")], PHONE)).toEqual([
      "touchstart",
      "touchend",
      "click",
    ]);
  });

  test("selects words across elements, and in a field, where typing replaces them", async () => {
    const page = `<p id=p>One <b>two three</b> four</p><input id=q value="red fox">`;
    const select = (selector, text) => ({ action: "select_text", selector, text });
    expect(await web.valueAfter(page, [select("#p", "three four")], "String(getSelection())")).toBe("three four");
    expect(await web.valueAfter(page, [select("#q", "red"), { action: "type", value: "sly" }], "q.value")).toBe(
      "sly fox",
    );
    expect(await web.errorsOf(page, [select("#p", "five")])).toEqual([
      expect.stringContaining('does not contain "five"'),
    ]);
  });
});
