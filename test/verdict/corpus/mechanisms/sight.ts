// Text that is in the page and cannot be seen, and text that can be seen in an awkward place.
import { element, fails, onClick, passes, text } from "../scenario.ts";

const styled = (css: string, more = "") => onClick(`say("Saved", "${css}")`, more);
const showing = (html: string, more = "") => onClick(`out.innerHTML = \`${html}\``, more);
const PANEL = "position:absolute;left:0;right:0;top:108px;height:80px;background:#fff";
const GHOST = `<div style="${PANEL};pointer-events:none"></div>`;
const PSEUDO = `<style>body::after { content: ""; ${PANEL} }</style>`;
const PHOTO = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='400' height='80'><rect width='400' height='80' fill='navy'/></svg>`;
const BRIEFLY = `say("Saved", "margin-top:20px"); await sleep(400); say("")`;
const inFrame = (css: string) =>
  onClick(`add('<iframe style="${css}" src="http://localhost:' + location.port + '/receipt"></iframe>')`);
const receipt = { server: { "/receipt": { html: "<p>Saved</p>" } } };

export const sight = [
  fails("display none", styled("display:none")),
  fails("visibility hidden", styled("visibility:hidden")),
  fails(
    "nearly transparent through two ancestors",
    showing(`<p style="opacity:.2"><b style="opacity:.2">Saved</b></p>`),
  ),
  fails("white on white", styled("color:#fff")),
  fails("all but the colour of its panel", styled("color:#123456;background:#123557")),
  fails("the colour of a gradient behind it", styled("color:#0a0;background:linear-gradient(#0a0,#0a0)")),
  fails("one pixel high", styled("font-size:1px")),
  fails("scaled to nothing", styled("transform:scale(0)")),
  fails("for screen readers only", styled("position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)")),
  fails("clipped by a polygon", styled("clip-path:polygon(0 0,0 0,0 0)")),
  fails("masked out", styled("mask-image:linear-gradient(transparent,transparent)")),
  fails("indented out of its box", styled("text-indent:-999px;overflow:hidden")),
  fails("in a collapsed panel", styled("max-height:0;overflow:hidden")),
  fails("in a drawer that never slides in", styled("position:fixed;right:0;top:0;transform:translateX(100%)")),
  fails("on the back of a card", styled("transform:rotateY(180deg);backface-visibility:hidden")),
  fails("blurred", styled("filter:blur(8px)")),
  fails("in closed details", showing("<details><summary>More</summary>Saved</details>")),
  fails(
    "cut off by an ellipsis",
    showing(
      `<p style="width:90px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">Your long document is Saved</p>`,
    ),
  ),
  fails("only in attributes and a field", showing(`<input value=Saved title=Saved aria-label=Saved>`)),
  fails("under a cover that ignores the pointer", styled("margin-top:20px", GHOST)),
  fails("under a pseudo-element", styled("margin-top:20px", PSEUDO)),
  fails(
    "under a picture",
    styled("margin-top:20px", `<img src="${PHOTO}" style="position:absolute;left:0;top:108px">`),
  ),
  fails("briefly, under a cover that ignores the pointer", onClick(BRIEFLY, GHOST)),
  fails("briefly, under a pseudo-element", onClick(BRIEFLY, PSEUDO)),
  fails("briefly, white on white", onClick(`say("Saved", "color:#fff"); await sleep(300); say("")`)),
  fails("in a transparent frame", inFrame("opacity:0"), receipt),
  fails(
    "an element under a cover that ignores the pointer",
    showing(`<p id=tick style="margin-top:20px">✓</p>`, GHOST),
    { expect: [element("#tick")] },
  ),
  fails("an element found by text that is white on white", styled("color:#fff"), { expect: [element("text=Saved")] }),

  passes("far below the fold", styled("margin-top:3000px")),
  passes(
    "at the end of a scroller",
    showing(`<div style="height:80px;overflow:auto"><p style="margin-top:900px">Saved</p></div>`),
  ),
  passes(
    "far along a wide table",
    showing(`<div style="width:300px;overflow:auto"><p style="margin-left:2000px">Saved</p></div>`),
  ),
  passes(
    "white on a picture",
    showing(
      `<img src="${PHOTO}" style="position:absolute"><p style="position:relative;color:#fff;padding:20px">Saved</p>`,
    ),
  ),
  passes(
    "white on a pseudo-element",
    styled(
      "color:#fff;position:relative",
      `<style>#out::before { content: ""; position: absolute; inset: 0; background: #060; z-index: -1 }</style>`,
    ),
  ),
  passes("in gradient letters", styled("background:linear-gradient(blue,teal);background-clip:text;color:transparent")),
  passes("in muted grey", styled("color:#aaa;font-size:11px")),
  passes("hidden from screen readers only", showing("<p aria-hidden=true>Saved</p>")),
  passes("under a clear overlay", styled("margin-top:20px", `<div style="${PANEL};background:none"></div>`)),
  passes(
    "in a toast that ignores the pointer",
    styled("position:fixed;top:30px;left:20px;background:#222;color:#fff;pointer-events:none"),
  ),
  passes(
    "briefly, over a backdrop that ignores the pointer",
    onClick(`say("Saved", "position:relative;z-index:2;margin-top:20px"); await sleep(400); say("")`, GHOST),
  ),
  passes("in generated content", onClick(`out.className = "done"`, `<style>.done::after { content: "Saved" }</style>`)),
  passes(
    "in generated content beside text",
    onClick(
      `out.textContent = "Draft 4: "; out.className = "done"`,
      `<style>.done::after { content: "Saved" }</style>`,
    ),
  ),
  passes("in an SVG", showing(`<svg width=200 height=40><text y=20>Saved</text></svg>`)),
  passes("in capitals, with a soft hyphen", showing(`<p style="text-transform:uppercase">sa&shy;ved</p>`)),
  passes("in a frame from another origin", inFrame(""), receipt),
  passes("in a popover", onClick("note.showPopover()", "<div id=note popover>Saved</div>")),
  passes(
    "in a toast that fades in and out",
    onClick(`say("Saved", "opacity:0"); out.animate({ opacity: [0, 1, 1, 1, 0] }, 1200)`),
    { transient: true },
  ),
  passes(
    "in a toast that slides through",
    onClick(
      `say("Saved", "position:fixed;bottom:-40px"); out.animate({ bottom: ["-40px", "20px", "20px", "20px", "-40px"] }, 1200)`,
    ),
    { transient: true },
  ),
  passes("gone, for a negative, once it is transparent", onClick("draft.style.opacity = 0", "<p id=draft>Draft</p>"), {
    expect: [text("Draft", { not: true })],
  }),
  passes("on a phone, below the fold", styled("margin-top:2500px"), { viewportDevice: "iphone_14_pro" }),
  passes(
    "where rendering is put off",
    showing(`<section style="margin-top:4000px;content-visibility:auto;contain-intrinsic-size:40px">Saved</section>`),
  ),
  passes("as an emoji", showing("<p>Profile ✅</p>"), { expect: [text("✅")] }),
  passes(
    "under a sticky header until the reader scrolls",
    onClick(
      `say("Saved"); scrollTo(0, 90)`,
      `<div style="position:fixed;top:0;left:200px;right:0;height:60px;background:#eee"></div><style>#out { padding-left: 200px }</style><div style="height:3000px"></div>`,
    ),
  ),
  fails(
    "white on white, beside a moving backdrop",
    styled(
      "color:#fff;background:linear-gradient(#fff,#fff)",
      `<style>@keyframes glow { to { background: navy } }</style><p style="height:40px;animation:glow .3s infinite"></p>`,
    ),
  ),
  fails(
    "behind its own panel",
    showing(`<div style="background:#eee;height:40px"><p style="position:relative;z-index:-1">Saved</p></div>`),
  ),
  fails(
    "briefly, in a frame under a sheet",
    onClick(
      `const frame = add("<iframe></iframe>"); add('<div style="position:fixed;inset:0;background:#fff">Please wait</div>'); frame.contentDocument.body.textContent = "Saved"; await sleep(400); frame.contentDocument.body.textContent = ""`,
    ),
  ),
];
