// What shows that a page is broken as a whole: a dev server's error overlay, or nothing at all.
import { readAppearances } from "../dom/appearance.ts";
import { isShown } from "../dom/sight.ts";
import { childrenOf, squeeze } from "../dom/tree.ts";

export interface Breakdown {
  /** The overlay's lines of text. */
  overlay?: string;
  isBlank: boolean;
}

const LONGEST_OVERLAY = 4000;

const inShadow = (host: string, part: string): Element[] =>
  [...document.querySelectorAll(host)].flatMap(({ shadowRoot }) => [...(shadowRoot?.querySelectorAll(part) ?? [])]);

/** Each gives the parts of its overlay that say what is wrong, and where. */
const OVERLAYS: (() => Element[])[] = [
  () => inShadow("vite-error-overlay", ".message, .file, .frame"),
  () => inShadow("vite-plugin-checker-error-overlay", ".message-item:has(.plugin)"),
  () => inShadow("rsbuild-error-overlay", ".content"),
  () =>
    inShadow("nextjs-portal", "[data-nextjs-dialog]").flatMap((dialog) => [
      ...dialog.querySelectorAll("#nextjs__container_errors_label, #nextjs__container_errors_desc"),
      ...dialog.querySelectorAll("[data-nextjs-codeframe], [data-nextjs-terminal]"),
    ]),
  () =>
    [
      ...document.querySelectorAll<HTMLIFrameElement>(
        "iframe:is([id$=dev-server-client-overlay], #react-refresh-overlay)",
      ),
    ].flatMap((frame) => (frame.checkVisibility() && frame.contentDocument?.body) || []),
];

export function breakdown(): Breakdown {
  const parts = OVERLAYS.flatMap((find) => find().filter((part) => part.checkVisibility()));
  const text = parts.map((part) => (part as HTMLElement).innerText.trim()).join("\n");
  return { overlay: text.trim().slice(0, LONGEST_OVERLAY) || undefined, isBlank: isBlank() };
}

const CONTENT = "img, svg, canvas, video, iframe, embed, object, input, select, textarea, button";
/** What a dev server adds is no part of the app. */
const DEV_TOOLS = "nextjs-portal, vite-error-overlay, astro-dev-toolbar, [id*=devtools], script, style, noscript";

function isBlank(): boolean {
  const appearanceOf = readAppearances();
  function showsSomething(element: Element): boolean {
    if (element.matches(DEV_TOOLS) || appearanceOf(element).style.display === "none") return false;
    const children = [...childrenOf(element)];
    const isContent = element.matches(CONTENT) || children.some((node) => node instanceof Text && squeeze(node.data));
    if (isContent && isShown(element, appearanceOf)) return true;
    return children.some((child) => child instanceof Element && showsSomething(child));
  }
  return !document.body || !showsSomething(document.body);
}
