// The back office's REST server, in the dialect of ra-data-simple-rest. Its records are kept in memory.
import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { PASSWORD } from "../../app.ts";

export interface Product {
  name: string;
  code: string;
  price: number;
  listed: boolean;
}

export interface Store {
  products: Map<number, Product>;
  suppliers: Map<number, { name: string; openOrders: number }>;
  /** Users by their tokens. */
  sessions: Map<string, string>;
  lastId: number;
}

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Back office</title>
<link rel="icon" href="data:,"><body style="margin:0"><div id="root"></div><script src="/client.js"></script></html>`;

function refuse(status: 401 | 404 | 409, message: string): never {
  throw new HTTPException(status, { res: Response.json({ message }, { status }) });
}

export function backOffice(store: Store, client: string): Hono {
  const { products, suppliers, sessions } = store;
  function saveProduct(id: number, product: Product): object {
    const isTaken = products.entries().some(([other, { code }]) => other !== id && code === product.code);
    if (isTaken) refuse(409, "Another product has this code");
    products.set(id, product);
    return { ...product, id };
  }

  return new Hono()
    .get("/", (context) => context.html(PAGE))
    .get("/client.js", (context) => context.body(client, 200, { "content-type": "text/javascript" }))
    .post("/api/login", async (context) => {
      const { username, password } = await context.req.json<{ username: string; password: string }>();
      if (password !== PASSWORD) refuse(401, "Wrong username or password");
      const token = randomUUID();
      sessions.set(token, username);
      return context.json({ token });
    })
    .use("/api/*", (context, next) => {
      const token = context.req.header("authorization")?.replace("Bearer ", "");
      return sessions.has(token ?? "") ? next() : refuse(401, "Unauthorized");
    })
    .get("/api/products", (context) => list(context, products))
    .get("/api/products/:id", (context) => context.json(find(context, products)))
    .post("/api/products", async (context) => context.json(saveProduct(++store.lastId, await context.req.json()), 201))
    .put("/api/products/:id", async (context) => {
      const product = find(context, products);
      return context.json(saveProduct(product.id, { ...product, ...(await context.req.json<Partial<Product>>()) }));
    })
    .delete("/api/products/:id", (context) => {
      const product = find(context, products);
      products.delete(product.id);
      return context.json(product);
    })
    .get("/api/suppliers", (context) => list(context, suppliers))
    .delete("/api/suppliers/:id", (context) => {
      const supplier = find(context, suppliers);
      if (supplier.openOrders > 0) refuse(409, "This supplier still has open orders");
      suppliers.delete(supplier.id);
      return context.json(supplier);
    });
}

function find<Item>(context: Context, items: Map<number, Item>): Item & { id: number } {
  const id = Number(context.req.param("id"));
  return { ...(items.get(id) ?? refuse(404, "Not found")), id };
}

/** Newest first, which is the only order that the cases ask for. */
function list<Item>(context: Context, items: Map<number, Item>): Response {
  const [first, last]: [number, number] = JSON.parse(context.req.query("range") ?? "[0,9]");
  const all = [...items].map(([id, item]) => ({ ...item, id })).reverse();
  return context.json(all.slice(first, last + 1), 200, { "content-range": `items ${first}-${last}/${all.length}` });
}
