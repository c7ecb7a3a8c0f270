// A react-admin app. By default it shows an edit or a deletion at once, and sends it when "Undo" runs out, 4 s later.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { build } from "esbuild";
import {
  type Action,
  type App,
  button,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  sends,
  text,
  USER,
  url,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { npmInstall } from "../hosting/install.ts";
import { backOffice, type Store } from "./react-admin/server.ts";

const CLIENT = join(import.meta.dirname, "react-admin/client.jsx");
const PRODUCTS = "/#/products";
const field = (name: string) => `input[name="${name}"]`;
const row = (name: string) => `tr:has-text("${name}")`;
const credentials = (user: string, password: string) => [
  fill(field("username"), user),
  fill(field("password"), password),
];

export const reactAdmin: App = {
  install: (home) =>
    npmInstall(home, "react-admin@5.15.7", "ra-data-simple-rest@5.15.3", "react@19.3.1", "react-dom@19.3.1"),
  async start({ home, data, port, cleanup }) {
    const outfile = join(data, "client.js");
    await build({
      // Read from the app's folder, so that this project's own React is not found first.
      stdin: { contents: readFileSync(CLIENT), loader: "jsx", resolveDir: home },
      bundle: true,
      minify: true,
      jsx: "automatic",
      logLevel: "error",
      outfile,
    });
    const store: Store = { products: new Map(), suppliers: new Map(), sessions: new Map(), lastId: 0 };
    const { fetch } = backOffice(store, readFileSync(outfile, "utf8"));
    const server = cleanup.use(createServer(getRequestListener(fetch, { overrideGlobalObjects: false })));
    await once(server.listen(port, "127.0.0.1"), "listening");
    return actions(store);
  },
  signIn: {
    path: "/#/login",
    steps: [...credentials(USER, PASSWORD), click(button("Sign in")), waitFor("role=menuitem")],
  },
};

function actions(store: Store): Action[] {
  const { products, suppliers, sessions } = store;
  function newProduct(name: string, code: string): number {
    products.set(++store.lastId, { name, code, price: 12, listed: true });
    return store.lastId;
  }
  newProduct("Trowel", "trowel");
  suppliers.set(++store.lastId, { name: "Seed merchant", openOrders: 1 });

  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare: (id, refused) => ({
        path: "/#/login",
        setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
        steps: [click(button("Sign in"))],
        expect: [url("/#/products*")],
        isWrite: sends("POST", "/api/login"),
        happened: () => sessions.values().some((user) => user === id),
      }),
    },
    {
      name: "create a product",
      canBeRefused: true,
      prepare: (id, refused) => ({
        path: `${PRODUCTS}/create`,
        setup: [
          fill(field("name"), `Watering can ${id}`),
          fill(field("code"), refused ? "trowel" : id),
          fill(field("price"), "18"),
        ],
        steps: [click(button("Save"))],
        expect: [text("Element created")],
        recheck: { path: PRODUCTS, expect: [text(`Watering can ${id}`)] },
        isWrite: sends("POST", "/api/products"),
        happened: () => products.values().some(({ name }) => name === `Watering can ${id}`),
      }),
    },
    {
      name: "edit a product",
      canBeRefused: true,
      prepare(id, refused) {
        const [product, name] = [newProduct("Rake", id), `Leaf rake ${id}`];
        return {
          path: `${PRODUCTS}/${product}`,
          setup: [fill(field("name"), name), fill(field("code"), refused ? "trowel" : `rake-${id}`)],
          steps: [click(button("Save"))],
          expect: [text(name)],
          recheck: { path: PRODUCTS, expect: [text(name)] },
          isWrite: sends("PUT", "/api/products"),
          happened: () => products.get(product)?.name === name,
        };
      },
    },
    {
      name: "unlist a product",
      prepare(id) {
        const product = newProduct(`Hose ${id}`, id);
        const expect = [element(`${row(`Hose ${id}`)} [aria-label="No"]`)];
        return {
          path: PRODUCTS,
          setup: [click(`${row(`Hose ${id}`)} button[aria-label="Unlist"]`)],
          steps: [click(button("Confirm"))],
          expect,
          recheck: { path: PRODUCTS, expect },
          isWrite: sends("PUT", "/api/products"),
          happened: () => products.get(product)?.listed === false,
        };
      },
    },
    {
      name: "delete a product",
      prepare(id) {
        const product = newProduct(`Sieve ${id}`, id);
        return {
          path: `${PRODUCTS}/${product}`,
          steps: [click(button("Delete"))],
          expect: [text("Element deleted")],
          recheck: { path: PRODUCTS, expect: [element("tbody tr"), noText(`Sieve ${id}`)] },
          isWrite: sends("DELETE", "/api/products"),
          happened: () => !products.has(product),
        };
      },
    },
    {
      name: "delete a supplier",
      canBeRefused: true,
      prepare(id, refused) {
        const [supplier, name] = [++store.lastId, `Nursery ${id}`];
        suppliers.set(supplier, { name, openOrders: refused ? 2 : 0 });
        return {
          path: "/#/suppliers",
          setup: [click(`${row(name)} button[aria-label="Delete"]`)],
          steps: [click(button("Confirm"))],
          expect: [noText(name)],
          recheck: { path: "/#/suppliers", expect: [element("tbody tr"), noText(name)] },
          isWrite: sends("DELETE", "/api/suppliers"),
          happened: () => !suppliers.has(supplier),
        };
      },
    },
  ];
}
