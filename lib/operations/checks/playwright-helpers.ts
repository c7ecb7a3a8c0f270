/** The functions that an exported test may call, as JavaScript that is also TypeScript. It gets those that it uses. */
export const HELPERS: Record<string, string> = {
  secret: `function secret(name) {
  const value = process.env[name];
  if (!value) throw new Error("Set the environment variable " + name + ".");
  return value;
}`,
  loaded: `/** Scripts that come after the load event may not be listening yet. A page that polls is never idle. */
async function loaded(page) {
  await page.waitForLoadState("networkidle", { timeout: 3000 }).catch(() => {});
}`,
  answered: `/** Fails unless such a request is answered with success: by its status, where it leads, and a JSON answer's errors. */
async function answered(page, url, { method = "", operation = "", status = "", redirect = undefined, except = [] } = {}) {
  const isIt = (request) => {
    const whole = (request.url() + JSON.stringify(request.headers()) + request.postDataBuffer()).toLowerCase();
    return (
      url.test(request.url()) &&
      !except.some((other) => other.test(request.url())) &&
      (!method || request.method() === method) &&
      [operation, encodeURIComponent(operation)].some((name) => whole.includes(name.toLowerCase()))
    );
  };
  const response = await (await page.context().waitForEvent("request", isIt)).response();
  const about = method + " " + url;
  expect(String(response?.status()), about).toMatch(new RegExp("^" + (status || "[23]")));
  const location = response.headers().location;
  if (redirect) expect(location ? new URL(location, response.url()).href : "no redirect", about).toMatch(redirect);
  if (status || !response.headers()["content-type"]?.includes("json")) return;
  // A body is gone once its page is.
  const body = await response.json().catch(() => undefined);
  for (const each of [body].flat()) expect(each?.errors?.[0] || each?.error || each?.success === false, about).toBeFalsy();
}`,
  downloaded: `async function downloaded(page, name) {
  const download = await page.waitForEvent("download");
  expect(download.suggestedFilename()).toMatch(name);
  expect(await download.failure()).toBeNull();
}`,
  fillIn: `/** A field, or a code editor that hides its own. Some forms notice a change only when a key comes up. */
async function fillIn(page, field, value) {
  if (await field.evaluate((element) => element.matches("input, textarea, label, :read-write"))) await field.fill(value);
  else {
    await field.click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText(value);
  }
  await page.keyboard.up("Shift");
}`,
  tick: `async function tick(box, checked) {
  if ((await box.isChecked()) !== checked) await box.dispatchEvent("click");
  await expect(box).toBeChecked({ checked });
}`,
  choose: `/** In a select, or in a list that the page draws. */
async function choose(page, field, values) {
  if (await field.evaluate((element) => element.localName === "select")) return field.selectOption(values, { force: true });
  for (const name of values) {
    const option = shown(page.getByRole("option", { name, exact: true }));
    if (!(await option.isVisible())) await field.click({ force: true });
    await option.click();
  }
}`,
  upload: `/** To a file field, or through the button that opens one. */
async function upload(page, target, files) {
  if (await target.evaluate((element) => element.type === "file")) return target.setInputFiles(files);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), target.click()]);
  await chooser.setFiles(files);
}`,
  findTab: `/** By its number, or by words of its title or address. */
async function findTab(page, wanted) {
  for (const [index, tab] of page.context().pages().entries()) {
    const words = ((await tab.title()) + " " + tab.url()).toLowerCase();
    if (/^\\d+$/.test(wanted) ? index + 1 === Number(wanted) : words.includes(wanted.toLowerCase())) return tab;
  }
  throw new Error("There is no tab " + wanted + ".");
}`,
  run: `/** An expression, statements, a function or its body. */
async function run(page, script) {
  const AsyncFunction = "(async () => {}).constructor";
  const compiled = "let run; try { run = " + AsyncFunction + "(" + JSON.stringify("return (" + script + "\\n)") + ") } catch { run = " + AsyncFunction + "(" + JSON.stringify(script) + ") }";
  await page.evaluate("(async () => { " + compiled + "; const value = await run(); if (typeof value === 'function') await value() })()");
}`,
  byText: `/** What has exactly these words or, failing that, contains them. */
async function byText(page, words) {
  const matching = (source) => page.getByText(new RegExp(source, "i")).filter({ visible: true });
  const [exact, containing] = [matching("^\\\\s*" + words + "\\\\s*$"), matching("(?<!\\\\w)" + words + "(?!\\\\w)")];
  await containing.first().waitFor();
  return (await exact.count()) > 0 ? exact : containing;
}`,
  appeared: `/** A wrapper may have no size of its own. */
async function appeared(locator) {
  await shown(locator.or(locator.locator("*"))).waitFor();
}`,
  shown: `function shown(locator) {
  return locator.filter({ visible: true }).first();
}`,
};
