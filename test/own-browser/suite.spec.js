// A suite as a team might have it. fixture.test.ts runs it, and checks how each test ends.
import test, { chromium, expect, verify } from "afterimage/playwright/test";

const { SHOP } = process.env;

/** The page says "Saved" whatever happens. When the answer comes, it says "Kept" or shows `error`. */
async function save(page, query = "") {
  await page.goto(`${SHOP}?${query}`);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
}

test.describe("red", () => {
  test("a 500", ({ page }) => save(page, 'status=500&body={"message":"Disk full"}'));
});

// As reports, since Playwright starts a new worker and browser after each red test.
test.describe("found", () => {
  test.use({ afterimage: { mode: "report" } });
  test("a 500 that comes after the test's end, in a context that it closes", async ({ browser }) => {
    const page = await browser.newPage();
    await save(page, "status=500&ms=400");
    await page.context().close();
  });
  test("an error inside a 200, in a second page", async ({ context }) =>
    save(await context.newPage(), 'body={"errors":["No"]}'));
  test("a 500 in a popup", async ({ page }) => {
    await page.goto(SHOP);
    const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("Open").click()]);
    await save(popup, "status=500");
  });
  test("a 500 in a browser of the test's own", async ({ launchOptions }) => {
    const browser = await chromium.launch(launchOptions);
    await save(await browser.newPage(), "status=500");
    await browser.close();
  });
  test("a 422 behind a message of success", ({ page }) => save(page, "status=422&error=Wrong password"));
  test("a 500 whose error is asserted", async ({ page }) => {
    await save(page, "status=500&error=Something went wrong");
    await expect(page.getByText("Something went wrong")).toBeVisible();
  });
  test("a real 500 that a route passes on", async ({ page }) => {
    await page.route("**/reply*", async (route) => route.fulfill({ response: await route.fetch() }));
    await save(page, "status=500");
  });
  test("a real 500 after a mocked one", async ({ page }) => {
    const handler = (route) => route.fulfill({ status: 500 });
    await page.route("**/reply*", handler);
    await save(page, "status=500&error=No");
    await page.getByText("No", { exact: true }).waitFor();
    await page.unroute("**/reply*", handler);
    await page.getByRole("button", { name: "Save" }).click();
  });
  test("a 409 that is only waited for", ({ page }) =>
    Promise.all([page.waitForResponse(/reply/), save(page, "status=409")]));
  test("a script that throws", async ({ page }) => {
    await page.setContent('<button onclick="missing()">Go</button>');
    await page.click("button");
  });
  test("a verdict that nothing reads", async ({ page }) => {
    await verify(page, () => save(page, "status=500"));
  });
  test("a 500 that comes while verify runs", async ({ page }) => {
    await save(page, "status=500&ms=300");
    expect((await verify(page, () => page.getByLabel("Name").fill("Kim"))).summary).toBeDefined();
  });
});

test.describe("green", () => {
  test("a save", ({ page }) => save(page));
  test("mocked, and the page throws over it", async ({ context, page }) => {
    await context.route("**/reply*", (route) => route.abort());
    await save(page, "throws");
  });
  test("mocked behind a fallback", async ({ page }) => {
    await page.route("**/reply*", (route) => route.fulfill({ status: 503 }));
    await page.route("**/reply*", (route) => route.fallback());
    await save(page);
  });
  test("held for ever", async ({ page }) => {
    await page.route("**/reply*", () => {});
    await save(page);
  });
  test("offline", async ({ context, page }) => {
    await page.goto(SHOP);
    await context.setOffline(true);
    await page.getByRole("button", { name: "Save" }).click();
  });
  test("a 401 whose words are asserted", async ({ page }) => {
    await save(page, "status=401&error=Wrong password");
    await expect(page.locator("#answer")).toHaveText("Wrong password");
  });
  test("a 422 whose alert is asserted", async ({ page }) => {
    await save(page, "status=422&error=Sold out&role=alert");
    await expect(page.locator("#answer:not(:empty)")).toBeVisible();
  });
  test("a 409 in the server's own words", async ({ page }) => {
    await save(page, 'status=409&body={"message":"Kim has it open"}&error=Kim has it open');
    await page.getByText("Kim has it open").waitFor();
  });
  test("a 403 whose status is asserted", async ({ page }) => {
    const [response] = await Promise.all([page.waitForResponse(/reply/), save(page, "status=403")]);
    expect(response.status()).toBe(403);
  });
  test("a duplicate is rejected", async ({ page }) => {
    await page.goto(`${SHOP}?status=409`);
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("Kept")).toBeHidden();
  });
  test("a 401 as the page loads", ({ page }) => page.goto(`${SHOP}?status=401&atLoad`));
  test("a pass", async ({ page }) => {
    await page.goto(SHOP);
    const result = await verify(page, () => page.getByRole("button").click(), {
      expect: [{ type: "text", text: "Kept" }],
    });
    expect(result).toHaveWorked();
    expect(
      await verify(page, () => page.reload(), { expect: [{ type: "text", text: "Kept", not: true }] }),
    ).toHaveWorked();
  });
  test("a 409 of the page's own timer", async ({ page }) => {
    await page.goto(SHOP);
    await page.evaluate(() => setInterval(() => fetch("/feed/reply?status=409", { method: "POST" }), 50));
    await page.waitForResponse(/feed/);
    await page.getByRole("button").click();
    await page.getByText("Kept").waitFor();
    await page.waitForResponse(/feed/);
  });
  test("a verdict that is read", async ({ page }) => {
    expect(await verify(page, () => save(page, "status=500"))).not.toHaveWorked();
  });
  test.describe(() => {
    test.use({ afterimage: { allow: [{ url: "/items/*/reply" }] } });
    test("allowed by the line that the failure gives", ({ page }) => save(page, "status=500"));
  });
  test.describe(() => {
    test.use({ afterimage: false });
    test("switched off", ({ page }) => save(page, "status=500"));
  });
});

test.describe("shared page", () => {
  const shared = {};
  test.beforeAll(async ({ browser }) => {
    shared.page = await browser.newPage();
  });
  test.use({ afterimage: { mode: "report" } });
  test("a 500", () => save(shared.page, "status=500"));
  test("a save after it", () => save(shared.page));
});

test.describe("audit", () => {
  test.use({ afterimage: { mode: "audit" } });
  test("blind", ({ page }) => save(page));
  test("blind behind a route of its own", async ({ page }) => {
    await page.route("**/reply*", (route) => route.continue());
    await save(page);
  });
  test("notices", async ({ page }) => {
    await save(page);
    await expect(page.getByText("Kept")).toBeVisible({ timeout: 300 });
  });
  test("has no write of its own", async ({ page }) => {
    await page.goto(`${SHOP}?atLoad`);
    await expect(page.getByText("Kept")).toBeVisible();
  });
});
