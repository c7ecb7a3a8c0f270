// What the agents are to do. Each task ends by asking the site's own records whether it was done.
import assert from "node:assert/strict";
import { type Case, PASSWORD, USER } from "../real/app.ts";
import type { Player, Screen } from "./player.ts";
import type { Shop } from "./shop.ts";

const box = (name: string | undefined, value: string) => ({ role: "textbox", name, value });
const button = (name: string) => ({ role: "button", name });
const link = (name: string, after?: string) => ({ role: "link", name, after });

/** A click that can be made again and again, on the page at `path`. */
export interface Click {
  path: string;
  screen: Screen;
}

export const SHOP_TASKS: Record<string, (player: Player, origin: string, shop: Shop) => Promise<void>> = {
  async "a checkout in three steps"(player, origin, { writes }) {
    await player.open(`${origin}/checkout`);
    const country = { role: "combobox", name: "Country", value: "Norway" };
    await player.work({
      fields: [box("Name", "Kim Lund"), box("Street", "Storgata 1"), country],
      click: button("Continue"),
    });
    await player.work({
      fields: [box("Card number", "4242424242424242"), box("Expiry", "04/31")],
      click: button("Review order"),
    });
    const terms = { role: "checkbox", name: "I accept the terms", value: "true" };
    await player.work({ fields: [terms], click: button("Place order") }, "Thank you for your order");
    assert.deepEqual(writes.splice(0), ["/checkout/0", "/checkout/1", "/checkout/2"]);
  },
  async "a sign-in with a one-time code"(player, origin, { writes, codes }) {
    await player.open(`${origin}/sign-in`);
    await player.work({
      fields: [box("Email", "kim@example.test"), box("Password", PASSWORD)],
      click: button("Sign in"),
    });
    await player.work({ fields: [box("Code", String(codes.at(-1)))], click: button("Confirm") }, "Your orders");
    assert.deepEqual(writes.splice(0), ["/sign-in/0", "/sign-in/1"]);
  },
};

export const SHOP_CLICKS: Record<string, Click> = {
  "show a paragraph": { path: "/notes", screen: { click: button("Details") } },
  "save by fetch": { path: "/notes", screen: { click: button("Save") } },
};

export interface AppTask {
  /** One of the app's actions, whose case says whether it happened. */
  action: string;
  signIn: Click;
  work(player: Player, origin: string, id: string, prepared: Case): Promise<void>;
  clicks: Record<string, Click>;
}

const signIn = (path: string, user: string, submit: string): Click => ({
  path,
  screen: { fields: [box(user, USER), box("Password", PASSWORD)], click: button(submit) },
});

export const APP_TASKS: Record<string, AppTask> = {
  django: {
    action: "add a flat page",
    signIn: signIn("/admin/", "Username", "Log in"),
    async work(player, _, id) {
      await player.work({ click: link("Add", "Flat pages") });
      const fields = [
        box("URL", `/about/${id}/`),
        box("Title", `About us ${id}`),
        { role: "listbox", value: "example.com" },
      ];
      await player.work({ fields, click: button("Save") }, "was added successfully");
    },
    clicks: {
      "follow a link": { path: "/admin/auth/user/", screen: { click: link("Users") } },
      "open a section": { path: "/admin/flatpages/flatpage/add/", screen: { click: button("Toggle navigation") } },
    },
  },
  gitea: {
    action: "open an issue",
    signIn: signIn("/user/login", "Username or Email Address", "Sign In"),
    async work(player, origin, id) {
      await player.goTo(`${origin}/${USER}/website/issues`);
      await player.work({ click: link("New Issue") });
      const fields = [box("Title", `Search returns nothing ${id}`), box("Leave a comment", `Seen since Monday ${id}`)];
      await player.work({ fields, click: button("Create Issue") }, `Seen since Monday ${id}`);
    },
    clicks: { "follow a link": { path: `/${USER}/website/labels`, screen: { click: link("Labels") } } },
  },
  dokuwiki: {
    action: "edit a section",
    signIn: signIn("/doku.php?id=start&do=login", "Username", "Log In"),
    async work(player, origin, id, { path }) {
      await player.goTo(origin + path);
      await player.work({ click: link("Edit this page") });
      const text = { role: "textbox", after: "Edit the page and hit", value: `Keep your receipts ${id}` };
      await player.work({ fields: [text], click: button("Save") }, `Keep your receipts ${id}`);
    },
    clicks: { "follow a link": { path: "/doku.php?id=start", screen: { click: link("Team wiki") } } },
  },
};
