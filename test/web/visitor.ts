import { expect } from "vitest";

export const press = (key) => ({ action: "press_key", key });
export const click = (selector) => ({ action: "click", selector });
export const fill = (selector, value) => ({ action: "fill", selector, value });
export const choose = (selector, value) => ({ action: "select", selector, value });
export const evaluate = (script) => ({ action: "evaluate", script });
export const appears = (selector) => ({ action: "wait_for", selector, timeout: 45_000 });
export const valueIn = (id) => evaluate(`document.getElementById("${id}").value`);
export const textOf = (id) => evaluate(`document.getElementById("${id}").innerText`);

/** Presses Run in the playground, and waits for the answer. */
export const RUN = [click("#run"), appears("#whole")];
export const ANSWER = evaluate(`(async () => {
  await Promise.all([...document.images].map((image) => image.decode()));
  const said = ["headline", "summary", "findings", "outline", "page", "links"].map((id) => [id, document.getElementById(id).innerText]);
  return { ...Object.fromEntries(said), pictures: [...document.images].map(({ alt }) => alt) };
})()`);

/** Visits a page with the service's own Chromium, and gives what each script returned. */
export async function visit(service, url, steps, options = {}) {
  const { step_results } = await service.ok("/sequence", { url, steps, ...options });
  expect(step_results.filter(({ status }) => status === "error")).toEqual([]);
  return step_results.filter(({ action }) => action === "evaluate").map(({ result }) => result);
}
