// Whatever an answer holds goes into the page as text, never as markup.

export function byId<Kind extends Element>(id: string, kind: new () => Kind): Kind;
export function byId(id: string): HTMLElement;
export function byId(id: string, kind: new () => Element = HTMLElement): Element {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The page has no ${kind.name} #${id}.`);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const plainButton = (text: string, onclick: () => void): HTMLButtonElement =>
  make("button", { type: "button", className: "plain", onclick }, text);
