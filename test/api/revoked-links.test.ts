import { expect, test } from "vitest";
import { serviceAndSite } from "../support/running.ts";

const { api } = await serviceAndSite();

const statusesOf = (urls) => Promise.all(urls.map(async (url) => (await fetch(url)).status));

test("an account's links outlast a new key, and end with the account", async () => {
  const account = await api.newAccount();
  const { reportUrl, images } = await account.ok("/verify", { html: "<p>Hi", expect: [{ type: "text", text: "Hi" }] });
  const links = [reportUrl, images.after.url];
  const compare = () => api.call("/diff", { a: images.before.url, b: images.after.url });

  await account.ok("/keys/rotate", {});
  expect(await statusesOf(links)).toEqual([200, 200]);
  expect((await compare()).status).toBe(200);

  await api.ok(`/keys/${account.id}`, undefined, { method: "DELETE" });
  expect(await statusesOf(links)).toEqual([404, 404]);
  expect((await compare()).json.code).toBe("not_found");
});
