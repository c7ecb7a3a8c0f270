// The saves that are timed. Each can be made again and again, and shows a text that was not on the page before.
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { PASSWORD, USER } from "../real/app.ts";

/** Controls are given as patterns for their line in any tool's snapshot. The first such line counts. */
export interface Form {
  /** Absent if the page stays as the last save left it. */
  path?: string;
  fields: [control: RegExp, value: string][];
  button: RegExp;
  shows: string;
}

export interface Saves {
  first: Form;
  save(id: string): Form;
}

const SAVE_MS = 30;

let saved = 0;
const rows = Array.from(
  { length: 60 },
  (_, row) => `<tr><td>Order ${row}<td>Customer ${row}<td>${row * 7}.00<td><a href="/orders/${row}">Open</a>`,
);
export const orders = new Hono()
  .get("/orders", (context) =>
    context.html(`<!doctype html><title>Orders</title><h1>Orders</h1><p role="status"></p>
      <button onclick="fetch('/orders', { method: 'POST' }).then((reply) => reply.json())
        .then(({ revision }) => (document.querySelector('p').textContent = 'Saved as revision ' + revision + '.'))">Save</button>
      <table><tr><th>Order<th>Customer<th>Total<th>${rows.join("")}</table>`),
  )
  .post("/orders", async (context) => {
    await sleep(SAVE_MS);
    return context.json({ revision: ++saved });
  });

const saveOrders = (): Form => ({ fields: [], button: /button "Save"/, shows: `Saved as revision ${saved + 1}.` });

export const ORDER_SAVES: Saves = {
  get first() {
    return { ...saveOrders(), path: "/orders" };
  },
  save: saveOrders,
};

const signIn = (path: string, button: RegExp, shows: string): Form => ({
  path,
  fields: [
    [/textbox "Username/, USER],
    [/textbox "Password/, PASSWORD],
  ],
  button,
  shows,
});

export const APP_SAVES: Record<string, Saves> = {
  django: {
    first: signIn("/admin/", /button "Log in"/, "Site administration"),
    save: (id) => ({
      path: "/admin/auth/group/add/",
      fields: [[/textbox "Name/, `Team ${id}`]],
      button: /button "(?:Save|SAVE)"/,
      shows: "was added successfully",
    }),
  },
  gitea: {
    first: signIn("/user/login", /button "Sign In"/, "Milestones"),
    save: (id) => ({
      path: `/${USER}/website/issues/new`,
      fields: [[/textbox "Title/, `Search returns nothing ${id}`]],
      button: /button "Create Issue"/,
      shows: "No description provided",
    }),
  },
  dokuwiki: {
    first: signIn("/doku.php?id=start&do=login", /button "Log In"/, "Logged in as"),
    save: (id) => ({
      path: `/doku.php?id=notes:${id}&do=edit`,
      fields: [[/textbox(?! "(?:Search|Edit summary|\[F\]))/, `Keep your receipts ${id}`]],
      button: /button "Save/,
      shows: "Last modified",
    }),
  },
};
