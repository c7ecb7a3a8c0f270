import { allRoots, type Root } from "./tree.ts";

const sheets = new Map<string, CSSStyleSheet>();

/** Adds styles without adding a node, whatever the page's content security policy, unless the root still has them. */
export function keepStyles(css: string, root: Root = document): void {
  const sheet = sheets.get(css) ?? new CSSStyleSheet();
  if (!sheets.has(css)) sheet.replaceSync(css);
  sheets.set(css, sheet);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}

/** Adds styles for a while. Answers with the way back. */
export function addStyles(css: string, root: Root = document): () => void {
  keepStyles(css, root);
  return () => {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheets.get(css));
  };
}

export function removeStyles(): void {
  const ours = new Set(sheets.values());
  for (const root of allRoots().filter(({ adoptedStyleSheets }) => adoptedStyleSheets.some((each) => ours.has(each))))
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => !ours.has(sheet));
}

/** Overrides part of an element's own style. Answers with the way back. */
export function forceStyle(element: HTMLElement, properties: Record<string, string>): () => void {
  const { style } = element;
  const original = element.hasAttribute("style") ? style.cssText : undefined;
  for (const [name, value] of Object.entries(properties)) style.setProperty(name, value, "important");
  return () => {
    style.cssText = original ?? "";
    // Asking first makes Chromium write the attribute out, which it would otherwise do after its removal.
    if (original === undefined && element.hasAttribute("style")) element.removeAttribute("style");
  };
}
