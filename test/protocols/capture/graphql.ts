import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { BatchHttpLink } from "@apollo/client/link/batch-http";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { ApolloServer } from "@apollo/server";
import { startStandaloneServer } from "@apollo/server/standalone";
import { useDeferStream } from "@graphql-yoga/plugin-defer-stream";
import { GraphQLError } from "graphql";
import { createClient } from "graphql-ws";
import { useServer } from "graphql-ws/use/ws";
import { createSchema, createYoga } from "graphql-yoga";
import { WebSocket, WebSocketServer } from "ws";
import { run, serve, writeApp } from "./hosts.ts";
import { capture, listen, versionsOf } from "./recorder.ts";

const typeDefs = `scalar File
  type Item { id: ID, name: String, status: String, owner: String }
  type UserError { field: [String], message: String }
  type Payload { item: Item, userErrors: [UserError] }
  type NameTaken { message: String }
  union Added = Item | NameTaken
  type Query { jobs: [Item] }
  type Mutation { add(name: String): Item, deny: Item, crash: Item, missing: Item, check(name: String): Payload, either: Added, upload(file: File): Item }`;
const deny = () => {
  throw new GraphQLError("Not allowed", { extensions: { code: "FORBIDDEN" } });
};
const resolvers = {
  Item: { owner: deny },
  Query: { jobs: () => [{ id: 1, status: "failed" }] },
  Mutation: {
    add: (_, { name }) => ({ id: 4, name }),
    deny,
    crash: () => JSON.parse(""),
    missing: () => null,
    check: (_, { name }) =>
      name ? { item: { id: 4 }, userErrors: [] } : { userErrors: [{ field: ["name"], message: "Name is blank" }] },
    either: () => ({ __typename: "NameTaken", message: "Somebody has that name" }),
    upload: () => ({ id: 5 }),
  },
};
const ADD = 'mutation AddItem { add(name: "Milk") { id } }';
const DENY = "mutation Deny { deny { id } }";
const JOBS = "query Jobs { jobs { id status } }";

export async function apollo() {
  const server = new ApolloServer({
    typeDefs,
    resolvers,
    allowBatchedHttpRequests: true,
    includeStacktraceInErrorResponses: false,
  });
  const { url } = await startStandaloneServer(server, { listen: { host: "127.0.0.1", port: 0 } });
  await capture("apollo", versionsOf("@apollo/server", "@apollo/client"), new URL(url).port, async (uri, record) => {
    const through = (link) => {
      const client = new ApolloClient({ link, cache: new InMemoryCache() });
      return (source) =>
        source.startsWith("query")
          ? client.query({ query: gql(source), fetchPolicy: "no-cache" })
          : client.mutate({ mutation: gql(source) });
    };
    const ask = through(new HttpLink({ uri }));
    const cases = {
      query: JOBS,
      added: ADD,
      denied: DENY,
      crashed: "mutation Crash { crash { id } }",
      invalid: "mutation Typo { ad }",
      "null result": "mutation Missing { missing { id } }",
      "no user errors": 'mutation Check { check(name: "a") { item { id } userErrors { message } } }',
      "user errors": "mutation Check { check { item { id } userErrors { field message } } }",
      union: "mutation Either { either { ... on NameTaken { message } } }",
      "error in a field of the result": "mutation AddItem { add { id owner } }",
      "one of two fields denied": "mutation Both { add { id } deny { id } }",
    };
    for (const [name, source] of Object.entries(cases)) await record(name, () => ask(source));
    const batch = through(new BatchHttpLink({ uri }));
    await record("batch, denied mutation", () => Promise.all([JOBS, DENY].map(batch)));
    await record("batch, denied query", () => Promise.all(["query Owners { jobs { owner } }", ADD].map(batch)));
    await record("batch, partly denied", () => Promise.all([ADD, DENY].map(batch)));
    const sha256 = (text) => createHash("sha256").update(text).digest("hex");
    await record("persisted", () => through(new PersistedQueryLink({ sha256 }).concat(new HttpLink({ uri })))(ADD));
  });
}

export async function yoga() {
  const schema = createSchema({ typeDefs, resolvers });
  const server = createServer(createYoga({ schema, plugins: [useDeferStream()], logging: false }));
  useServer({ schema }, new WebSocketServer({ server }));
  await capture("yoga", versionsOf("graphql-yoga", "graphql-ws"), await listen(server), async (origin, record) => {
    const post = (query, accept) =>
      fetch(`${origin}/graphql`, {
        method: "POST",
        headers: { accept, "content-type": "application/json" },
        body: JSON.stringify({ query }),
      }).then((answer) => answer.text());
    await record("deferred", () => post("mutation AddItem { add { id ... @defer { name } } }", "multipart/mixed"));
    await record("deferred error", () =>
      post("mutation AddItem { add { id ... @defer { owner } } }", "multipart/mixed"),
    );
    await record("denied, as events", () => post(DENY, "text/event-stream"));
    await record("query by GET", () => fetch(`${origin}/graphql?${new URLSearchParams({ query: JOBS })}`));
    const body = new FormData();
    body.set(
      "operations",
      JSON.stringify({
        query: "mutation Upload($file: File) { upload(file: $file) { id } }",
        variables: { file: null },
      }),
    );
    body.set("map", '{"0":["variables.file"]}');
    body.set("0", new Blob(["Milk"]), "list.txt");
    await record("upload", () => fetch(`${origin}/graphql`, { method: "POST", body }));
    const client = createClient({ url: `${origin.replace("http", "ws")}/graphql`, webSocketImpl: WebSocket });
    const ask = (query) => Array.fromAsync(client.iterate({ query }));
    await record("socket", () => Promise.allSettled([JOBS, ADD, DENY, "mutation Typo { ad }"].map(ask)));
  });
}

export async function vendure() {
  writeApp("vendure", {
    "server.cjs": `require("@vendure/core").bootstrap({
      apiOptions: { hostname: "127.0.0.1", port: process.env.PORT }, authOptions: { tokenMethod: "bearer" },
      dbConnectionOptions: { type: "sqljs", synchronize: true }, paymentOptions: { paymentMethodHandlers: [] } })`,
  });
  run("[ -d node_modules ] || npm install --prefix . --ignore-scripts @vendure/core@3.7.3 sql.js", "vendure");
  const port = await serve("VENDURE_DISABLE_TELEMETRY=true node server.cjs", "vendure");
  await capture("vendure", ["@vendure/core@3.7.3"], port, async (origin, record) => {
    const headers = { "content-type": "application/json" };
    const ask = (query) => fetch(`${origin}/admin-api`, { method: "POST", headers, body: JSON.stringify({ query }) });
    const create = () =>
      ask(`mutation CreateCustomer { createCustomer(input: {firstName: "A", lastName: "B", emailAddress: "a@example.test"}) {
        __typename ... on Customer { id } ... on ErrorResult { errorCode message } } }`);
    const addCountry = (code) =>
      ask(
        `mutation { createCountry(input: {code: "${code}", enabled: true, translations: [{languageCode: en, name: "${code}"}]}) { id } }`,
      );
    const remove = (id) =>
      ask(`mutation DeleteCountries { deleteCountries(ids: [${id}]) { result message __typename } }`);
    await record("signed out", create);
    const session = await ask('mutation { login(username: "superadmin", password: "superadmin") { __typename } }');
    headers.authorization = `Bearer ${session.headers.get("vendure-auth-token")}`;
    await record("created", create);
    await record("error result", create);
    for (const code of ["AA", "BB"]) await addCountry(code);
    await ask(
      'mutation { createCustomerAddress(customerId: 1, input: {streetLine1: "1 Road", countryCode: "AA"}) { id } }',
    );
    await record("not deleted", () => remove(1));
    await record("deleted", () => remove(2));
  });
}
