// Prefect's server UI: a Vue app with dialogs and toasts, whose reads are POSTs too.
import { join } from "node:path";
import {
  type Action,
  type App,
  type Case,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  sends,
  text,
  USER,
  uncheck,
  url,
  waitFor,
} from "../app.ts";
import { type Api, apiAt, basicAuth } from "../hosting/api.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const CREDENTIALS = `${USER}:${PASSWORD}`;
const field = (label: string, tag = "input") => `.p-label:has-text("${label}") ${tag}`;
const dialogButton = (label: string) => `[role="dialog"] button:has-text("${label}")`;
const postsTo =
  (end: string): Case["isWrite"] =>
  ({ method, path }) =>
    method === "POST" && path.replace(/\/$/, "").endsWith(end);

export const prefect: App = {
  install: (home) =>
    condaInstall(
      home,
      "python=3.11",
      "prefect=3.6.23",
      "fastapi=0.136.3",
      "starlette=1.6.0",
      "sqlalchemy=2.0.52",
      "greenlet=3.5.5",
    ),
  async start(place) {
    const programs = join(place.home, "env/bin");
    await startServer(place, {
      command: join(programs, "prefect"),
      args: ["server", "start", "--no-services", "--host", "127.0.0.1", "--port", String(place.port)],
      env: {
        PATH: `${programs}:${process.env.PATH}`,
        DO_NOT_TRACK: "1",
        PREFECT_HOME: place.data,
        PREFECT_SERVER_ANALYTICS_ENABLED: "false",
        PREFECT_SERVER_API_AUTH_STRING: CREDENTIALS,
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false",
        PREFECT_UI_API_URL: `${place.origin}/api`,
        PREFECT_UI_STATIC_DIRECTORY: join(place.data, "ui"),
      },
    });
    const api = apiAt(`http://127.0.0.1:${place.port}/api`, basicAuth(CREDENTIALS));
    await api.send("POST", "/v2/concurrency_limits/", { name: "warehouse", limit: 4 });
    return actions(api, openSqlite(place, join(place.data, "prefect.db")));
  },
  signIn: {
    path: "/login",
    steps: [fill('input[type="password"]', CREDENTIALS), click('button[type="submit"]'), waitFor('a[href="/flows"]')],
  },
};

function actions(api: Api, database: Database): Action[] {
  const newPool = (name: string) => api.send("POST", "/work_pools/", { name, type: "process" });

  return [
    {
      name: "add a concurrency limit",
      canBeRefused: true,
      async prepare(id, refused) {
        const name = `mailer-${id}`;
        if (refused) await api.send("POST", "/v2/concurrency_limits/", { name, limit: 1 });
        return {
          path: "/concurrency-limits",
          setup: [click(".page-heading button"), fill(field("Name"), name), fill(field("Concurrency Limit"), "7")],
          steps: [click(dialogButton("Create"))],
          expect: [text(name)],
          recheck: { path: "/concurrency-limits", expect: [text(name)] },
          isWrite: postsTo("/v2/concurrency_limits"),
          happened: () => database.has(`concurrency_limit_v2 where name = '${name}' and "limit" = 7`),
        };
      },
    },
    {
      name: "switch off a concurrency limit",
      async prepare(id) {
        await api.send("POST", "/v2/concurrency_limits/", { name: `backup-${id}`, limit: 2 });
        const toggle = `tr:has-text("backup-${id}") [role="switch"]`;
        const expect = [element(toggle, { checked: false })];
        return {
          path: "/concurrency-limits",
          steps: [uncheck(toggle)],
          expect,
          recheck: { path: "/concurrency-limits", expect },
          isWrite: sends("PATCH", "/concurrency_limits/"),
          happened: () => database.has(`concurrency_limit_v2 where name = 'backup-${id}' and not active`),
        };
      },
    },
    {
      name: "describe a work pool",
      async prepare(id) {
        await newPool(id);
        const description = `Runs the nightly jobs ${id}`;
        return {
          path: `/work-pools/work-pool/${id}/edit`,
          setup: [fill(field("Description", "textarea"), description)],
          steps: [click('button:has-text("Save")')],
          expect: [text("Work pool updated")],
          recheck: { path: `/work-pools/work-pool/${id}`, expect: [text(description)] },
          isWrite: sends("PATCH", `/work_pools/${id}`),
          happened: () => database.has(`work_pool where description = '${description}'`),
        };
      },
    },
    {
      name: "create a work queue",
      canBeRefused: true,
      async prepare(id, refused) {
        await newPool(id);
        const name = refused ? "default" : `urgent-${id}`;
        return {
          path: `/work-pools/work-pool/${id}/queue/create`,
          setup: [fill(field("Name"), name), fill(field("Description", "textarea"), `Goes first ${id}`)],
          steps: [click('button:has-text("Create")')],
          expect: [url(`/work-pools/work-pool/${id}/queue/${name}*`)],
          recheck: { path: `/work-pools/work-pool/${id}?tab=Work+Queues`, expect: [text(name)] },
          isWrite: postsTo(`/work_pools/${id}/queues`),
          happened: () => database.has(`work_queue where description = 'Goes first ${id}'`),
        };
      },
    },
    {
      name: "delete a flow",
      async prepare(id) {
        const name = `report-${id}`;
        await api.send("POST", "/flows/", { name: "billing" });
        await api.send("POST", "/flows/", { name });
        return {
          path: "/flows",
          setup: [click(`tr:has-text("${name}") .p-icon-button-menu`), click("text=Delete")],
          steps: [click(dialogButton("Delete"))],
          expect: [noText(name)],
          recheck: { path: "/flows", expect: [text("billing"), noText(name)] },
          isWrite: sends("DELETE", "/flows/"),
          happened: () => !database.has(`flow where name = '${name}'`),
        };
      },
    },
  ];
}
