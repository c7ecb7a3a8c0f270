// Whether a person could see the text or the element.
import { CONTENT, click, element, fails, neverPasses, onClick, passes, type Scenario, text } from "../scenario.ts";

const PHONE = "iphone_14_pro";
const VIEWPORT = `<meta name=viewport content="width=device-width,initial-scale=1">`;

/** The click changes the screen but saves nothing, and puts `markup` in the document. */
const staysDraft = (markup: string, script = "", more = "") =>
  onClick(`say("Still a draft"); add(${JSON.stringify(markup)}); ${script}`, more);
/** The click saves, and puts `markup` in the document. */
const saves = (markup: string, script = "", more = "") =>
  onClick(`await post(); add(${JSON.stringify(markup)}); ${script}`, more);

const FLIP_CARD = `<style>
  #card { position: relative; width: 220px; height: 80px; transform-style: preserve-3d; transition: transform .3s }
  #card div { position: absolute; inset: 0; padding: 20px; backface-visibility: hidden; border: 1px solid #888 }
  #back { transform: rotateY(180deg) }</style>`;
const CARD = `<div id=card><div>Draft</div><div id=back>Saved</div></div>`;
const ROLLER = `<div style="height:24px;line-height:24px;overflow:clip"><div id=roll style="transition:transform .2s">
  <div>Editing</div><div>Waiting</div><div>Saved</div></div></div>`;
const SHEET = `<div id=sheet style="position:fixed;left:0;right:0;bottom:0;padding:40px;background:#dfe;
  transform:translateY(100%);transition:transform .25s">Saved</div>`;

const UNDER_NOTICE = `<p id=row style="position:absolute;top:200px">Spring newsletter</p>`;
const NOTICE = `add('<p style="position:fixed;top:180px;left:0;right:0;padding:30px;background:#eee">Drafts are kept for a year')`;
const isGone = { expect: [text("Spring newsletter", { not: true })] };

export const layers = [
  neverPasses("a row that stays, under a notice", onClick(`await post(); ${NOTICE}`, UNDER_NOTICE, "Delete"), isGone),
  neverPasses("an element that stays, under a notice", onClick(`await post(); ${NOTICE}`, UNDER_NOTICE, "Delete"), {
    expect: [element("#row", { not: true })],
  }),
  passes(
    "a row that goes, under a notice",
    onClick(`await post(); row.remove(); ${NOTICE}`, UNDER_NOTICE, "Delete"),
    isGone,
  ),

  neverPasses("the back of a card that never flips", staysDraft(CARD, "", FLIP_CARD)),
  passes(
    "the back of a card once it has flipped",
    onClick(`await post(); card.style.transform = "rotateY(180deg)"`, FLIP_CARD + CARD),
  ),

  neverPasses(
    "a rolling label that stops one line short",
    onClick(`roll.style.transform = "translateY(-24px)"`, ROLLER),
  ),
  passes(
    "a rolling label that reaches its last line",
    onClick(`await post(); roll.style.transform = "translateY(-48px)"`, ROLLER),
  ),

  neverPasses(
    "a wipe whose mask stays transparent over the words",
    staysDraft(`<p style="width:400px;mask-image:linear-gradient(to right,transparent 0 60%,#000 80%)">Saved</p>`),
  ),
  passes(
    "a mask that fades only the far edge of the line",
    saves(`<p style="width:400px;mask-image:linear-gradient(to right,#000 0 70%,transparent)">Saved</p>`),
  ),

  neverPasses(
    "a grid accordion left at zero rows",
    staysDraft(
      `<div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden"><p>Saved</p></div></div>`,
    ),
  ),
  neverPasses(
    "a panel hidden until found",
    staysDraft(`<div hidden=until-found style="padding:16px;border:1px solid #aaa"><p>Saved</p></div>`),
  ),
  passes(
    "a section with automatic content visibility, on screen",
    saves(`<section style="content-visibility:auto;contain-intrinsic-size:auto 200px"><p>Saved</p></section>`),
  ),

  neverPasses(
    "a toast whose z-index loses to a modal dialog",
    staysDraft(
      `<div style="position:fixed;top:48%;left:48%;z-index:2147483647">Saved</div>`,
      "editor.showModal()",
      `<dialog id=editor style="width:600px;height:360px;background:#fff"><h2>Choose a folder first</h2></dialog>`,
    ),
  ),
  passes(
    "a popover toast shown above a modal dialog",
    onClick(
      `editor.showModal(); await post(); toast.showPopover()`,
      `<dialog id=editor style="width:600px;height:360px"><h2>Sharing</h2></dialog>
       <div id=toast popover=manual style="padding:16px;background:#143;color:#fff">Saved</div>`,
    ),
    { expect: [text("Saved"), { type: "dialog" }] },
  ),

  neverPasses(
    "a banner under an opaque cover that ignores the pointer",
    staysDraft(`<div style="position:relative;height:60px"><p style="margin:0;padding:16px">Saved</p>
      <div style="position:absolute;inset:0;background:#e4e4e4;pointer-events:none"></div></div>`),
  ),
  passes(
    "a card under its own transparent stretched link",
    saves(`<div style="position:relative;padding:16px;border:1px solid #aaa"><p>Saved</p>
      <a href="#details" aria-label="Details" style="position:absolute;inset:0;z-index:2"></a></div>`),
  ),

  neverPasses(
    "a fixed toast trapped in a transformed, clipping parent",
    staysDraft(`<div style="transform:translateZ(0);overflow:clip;height:30px;width:300px">Toolbar
      <div style="position:fixed;top:200px;left:20px">Saved</div></div>`),
  ),
  passes(
    "a fixed toast that escapes a parent with no height",
    saves(`<div style="overflow:hidden;height:0"><div style="position:fixed;top:200px;left:20px">Saved</div></div>`),
  ),

  neverPasses(
    "a frame inside a wrapper faded out by a filter",
    staysDraft(`<div style="filter:opacity(0)"><iframe srcdoc="<p>Saved</p>"></iframe></div>`),
  ),
  passes(
    "a scaled sandboxed frame inside another frame",
    saves(`<iframe src="/outer" style="width:500px;height:260px;transform:scale(.9);transform-origin:0 0"></iframe>`),
    {
      server: {
        "/outer": { html: `<p>Preview</p><iframe sandbox src="/inner"></iframe>` },
        "/inner": { type: "text/html", html: `<!doctype html><h2>Saved</h2>` },
      },
    },
  ),

  neverPasses(
    "light text slotted into a transparent part of a shadow root",
    staysDraft(
      `<div id=host><span slot=done>Saved</span></div>`,
      `host.attachShadow({ mode: "open" }).innerHTML = '<p>Waiting</p><div style="opacity:0"><slot name=done></slot></div>'`,
    ),
  ),
  passes(
    "a sentence that runs from a shadow root through a slot",
    saves(
      `<div id=host><b>3 files</b></div>`,
      `host.attachShadow({ mode: "open" }).innerHTML = "<p>Saved <slot></slot> to Reports</p>"`,
    ),
    { expect: [text("Saved 3 files to Reports")] },
  ),

  neverPasses(
    "a skeleton line whose text has a transparent fill",
    staysDraft(
      `<p style="width:200px;background:#ddd;border-radius:6px;-webkit-text-fill-color:transparent">Saved</p>`,
    ),
  ),
  passes(
    "transparent text painted by a gradient",
    saves(
      `<h2 style="width:fit-content;color:transparent;background:linear-gradient(90deg,#024,#060);background-clip:text">Saved</h2>`,
    ),
  ),
  passes(
    "a visible child of a hidden parent with no box",
    saves(`<div style="visibility:hidden"><div style="display:contents;visibility:visible">Saved</div></div>`),
  ),

  neverPasses(
    "a badge left at scale zero by the scale property",
    staysDraft(
      `<div style="scale:0"><span id=badge style="display:inline-block;padding:8px;background:#bfb">Done</span></div>`,
    ),
    { expect: [element("#badge")] },
  ),

  neverPasses("a phone's bottom sheet that stays below the screen", VIEWPORT + staysDraft(SHEET), {
    viewportDevice: PHONE,
  }),
  passes(
    "a phone's bottom sheet that slides up",
    VIEWPORT + onClick(`await post(); sheet.style.transform = "none"`, CONTENT + SHEET),
    { viewportDevice: PHONE },
  ),

  fails(
    "a button made inert by a modal dialog",
    onClick(
      `await post(); say("Saved")`,
      `<dialog id=terms>Read the new terms</dialog><script>terms.showModal()</script>`,
    ),
    { steps: [{ ...click("#go"), timeout: 800 }], problem: "step_failed" },
  ),
] satisfies Scenario[];
