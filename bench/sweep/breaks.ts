// Ways to break a page on purpose. Each is a script for `injectJs`, which throws where the page has nothing to break.
import type { LayoutFault } from "../../lib/contract/diagnosis/layout.ts";

export const MARK = "broken-on-purpose";

/** `pick` takes a seeded choice among the elements that a person can see, and marks it. */
const TOOLS = `
  const ownText = (e) => [...e.childNodes].find((n) => n.nodeType === 3 && /\\p{L}{3}/u.test(n.data));
  const textBox = (e) => { const r = new Range(); r.selectNodeContents(ownText(e)); return r.getClientRects()[0] };
  const isSeen = (e) => {
    const { x, y, width, height } = (ownText(e) && textBox(e)) || e.getBoundingClientRect();
    return width > 12 && height > 8 && e.checkVisibility({ opacityProperty: true, visibilityProperty: true })
      && e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const isBlock = (e) => !/inline|table-|contents/.test(getComputedStyle(e).display);
  const around = (e) => e ? [getComputedStyle(e), ...around(e.parentElement)] : [];
  const mayCut = (e) => around(e).some((s) => s.textOverflow === "ellipsis" || s.webkitLineClamp !== "none");
  const isInPage = (e) => !mayCut(e) && !e.closest("code, pre, svg") && around(e).slice(0, -2).every((s) => s.position !== "fixed" && !/auto|scroll/.test(s.overflowX));
  const all = (css, fits) => [...document.querySelectorAll(css)].filter((e) => isSeen(e) && fits(e));
  const pick = (css, fits = () => true) => {
    const found = all(css, fits), e = found[SEED % found.length];
    if (!e) throw new Error("Nothing to break");
    e.dataset.testid = "${MARK}";
    return e;
  };
  const style = (e, css) => { for (const [name, value] of Object.entries({ ...css, transition: "none" })) e.style.setProperty(name, value, "important") };`;

export interface Break {
  name: string;
  /** A page that hides its overflow cuts the text off instead. */
  kinds: LayoutFault["kind"][];
  script: string;
}

export const BREAKS: Break[] = [
  {
    name: "a fixed width",
    kinds: ["overflow", "clipped"],
    script: `const e = pick("body *", (e) => ownText(e) && isBlock(e) && isInPage(e));
      ownText(e).data += " and more words".repeat(20); style(e, { "min-width": innerWidth + 200 + "px" })`,
  },
  {
    name: "a long word",
    kinds: ["overflow", "clipped", "overlap"],
    script: `const e = pick("body *", (e) => ownText(e) && isInPage(e));
      ownText(e).data += " " + "wide_name".repeat(innerWidth / 30); style(e, { "overflow-wrap": "normal", "word-break": "normal" })`,
  },
  {
    name: "a negative margin",
    kinds: ["overlap", "covered"],
    script: `const texts = all("body *", (e) => ownText(e) && !e.closest("svg"));
      const above = (e) => texts.findLast((o) => textBox(o).bottom <= textBox(e).top && textBox(o).bottom > textBox(e).top - 80
        && Math.min(textBox(o).right, textBox(e).right) - Math.max(textBox(o).left, textBox(e).left) > 25);
      const e = pick("body *", (e) => ownText(e) && isBlock(e) && !e.closest("svg") && above(e)), other = above(e);
      for (let tries = 0; tries < 3; tries++)
        style(e, { "margin-top": parseFloat(getComputedStyle(e).marginTop) + textBox(other).top - textBox(e).top + "px" })`,
  },
  {
    name: "a wrong offset",
    kinds: ["overlap", "covered"],
    script: `const texts = all("body *", (e) => ownText(e) && !e.closest("svg"));
      const next = (e) => texts.slice(texts.indexOf(e) + 1).find((o) => !e.contains(o) && o.textContent !== e.textContent);
      const e = pick("body *", (e) => texts.includes(e) && getComputedStyle(e).position === "static" && !/table-/.test(getComputedStyle(e).display) && next(e));
      const [from, to] = [textBox(e), textBox(next(e))];
      style(e, { position: "relative", left: to.left - from.left + 5 + "px", top: to.top - from.top + "px" })`,
  },
  {
    name: "a narrow control",
    kinds: ["clipped"],
    script: `const e = pick("a, button, label", (e) => ownText(e) && textBox(e).width > 40 && !mayCut(e));
      style(e, { display: "inline-block", "min-width": "0", "box-sizing": "content-box", padding: "0", flex: "none", "max-width": textBox(e).width * 0.6 + "px", overflow: "hidden", "white-space": "nowrap" })`,
  },
  {
    name: "a fixed height",
    kinds: ["clipped"],
    script: `const e = pick("body *", (e) => ownText(e) && isBlock(e) && !mayCut(e) && !e.closest("svg"));
      ownText(e).data += " and more words".repeat(20);
      style(e, { "min-height": "0", "max-height": textBox(e).height * 1.6 + "px", "box-sizing": "content-box", "white-space": "normal", "max-width": "300px", overflow: "hidden" })`,
  },
  {
    name: "a clear layer",
    kinds: ["covered"],
    script: `const { x, y, width, height } = pick("a[href], button, input").getBoundingClientRect();
      const layer = document.documentElement.appendChild(document.createElement("div"));
      style(layer, { position: "absolute", "z-index": "99999", left: x + "px", top: y + "px", width: width + "px", height: height + "px" })`,
  },
  {
    name: "a missing image",
    kinds: ["broken_image"],
    script: `const e = pick("img"); e.srcset = ""; e.src = "/missing-on-purpose.png"`,
  },
  {
    name: "a value that did not compute",
    kinds: ["broken_value"],
    script: `const e = pick("body *", (e) => ownText(e) && !e.closest("code, pre, svg, option"));
      ownText(e).data = ["$NaN", "Hello, undefined", "[object Object]"][SEED % 3]`,
  },
];

export const scriptOf = ({ script }: Break, seed: number): string =>
  `(() => { const SEED = ${seed}; ${TOOLS}\n${script} })()`;
