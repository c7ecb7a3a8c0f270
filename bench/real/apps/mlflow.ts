// MLflow's tracking UI: a React app with hash routes and dialogs, whose searches are POSTs too. It has no sign-in.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Action, type App, button, click, fill, noText, press, sends, text } from "../app.ts";
import { type Api, apiAt } from "../hosting/api.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

// With only loopback, Chromium says that it is offline, and the app holds back every query.
const ONLINE = '<script>Object.defineProperty(navigator, "onLine", { value: true })</script>';
const FIELD = '[role="dialog"] input[type="text"]';
const dialogButton = (label: string) => `[role="dialog"] button:has-text("${label}")`;
const chooseFromMenu = (item: string) => [
  click('[data-testid="overflow-menu-trigger"]'),
  click(`role=menuitem[name="${item}"]`),
];

export const mlflow: App = {
  install(home) {
    condaInstall(home, "python=3.11", "mlflow=3.10.1");
    const index = join(home, "env/lib/python3.11/site-packages/mlflow/server/js/build/index.html");
    const page = readFileSync(index, "utf8");
    if (page.includes(ONLINE)) return;
    // The file is a hard link into conda's cache.
    rmSync(index);
    writeFileSync(index, page.replace("<head>", `<head>${ONLINE}`));
  },
  async start(place) {
    const [programs, file] = [join(place.home, "env/bin"), join(place.data, "mlflow.db")];
    await startServer(place, {
      command: join(programs, "mlflow"),
      args: [
        "server",
        `--backend-store-uri=sqlite:///${file}`,
        "--workers=1",
        "--host=127.0.0.1",
        `--port=${place.port}`,
      ],
      env: {
        PATH: `${programs}:${process.env.PATH}`,
        HOME: place.data,
        DO_NOT_TRACK: "1",
        MLFLOW_DISABLE_TELEMETRY: "true",
        MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false",
      },
    });
    return actions(apiAt(`http://127.0.0.1:${place.port}/api/2.0/mlflow`, {}), openSqlite(place, file));
  },
};

function actions(api: Api, database: Database): Action[] {
  async function newRun(id: string, name: string) {
    const experiment = await api.send<{ experiment_id: string }>("POST", "/experiments/create", {
      name: `churn-${id}`,
    });
    const add = (run_name: string) =>
      api.send<{ run: { info: { run_id: string } } }>("POST", "/runs/create", {
        ...experiment,
        run_name,
        start_time: Date.now(),
      });
    await add("baseline");
    const run = (await add(name)).run.info.run_id;
    const list = `/#/experiments/${experiment.experiment_id}/runs`;
    return { run, list, path: `${list}/${run}` };
  }

  return [
    {
      name: "register a model",
      async prepare(id) {
        const name = `ranker-${id}`;
        // Once there is a model, a tour covers the list.
        const found = await api.send<{ registered_models?: { name: string }[] }>("GET", "/registered-models/search");
        for (const old of found.registered_models ?? [])
          await api.send("DELETE", "/registered-models/delete", { name: old.name });
        return {
          path: "/#/models",
          setup: [click('[data-testid="create-model-button"]'), fill(FIELD, name)],
          steps: [click(dialogButton("Create"))],
          expect: [text(name)],
          recheck: { path: "/#/models", expect: [text(name)] },
          isWrite: sends("POST", "/registered-models/create"),
          happened: () => database.has(`registered_models where name = '${name}'`),
        };
      },
    },
    {
      name: "rename a run",
      async prepare(id) {
        const [{ run, path }, name] = [await newRun(id, `trial-${id}`), `best-${id}`];
        return {
          path,
          setup: [...chooseFromMenu("Rename"), fill(FIELD, name)],
          steps: [click(dialogButton("Save"))],
          expect: [text(name)],
          recheck: { path, expect: [text(name)] },
          isWrite: sends("POST", "/runs/update"),
          happened: () => database.has(`runs where run_uuid = '${run}' and name = '${name}'`),
        };
      },
    },
    {
      name: "tag a run",
      async prepare(id) {
        const [{ run, path }, value] = [await newRun(id, `trial-${id}`), `team-${id}`];
        return {
          path,
          setup: [
            click(button("Add tags")),
            fill('[role="dialog"] [role="combobox"]', "owner"),
            press("Enter"),
            fill(FIELD, value),
            click('[role="dialog"] [aria-label="Add tag"]'),
          ],
          steps: [click(dialogButton("Save"))],
          expect: [text(value)],
          recheck: { path, expect: [text(value)] },
          isWrite: ({ method, body }) => method === "POST" && body.includes(value),
          happened: () => database.has(`tags where run_uuid = '${run}' and value = '${value}'`),
        };
      },
    },
    {
      name: "delete a run",
      async prepare(id) {
        const name = `trial-${id}`;
        const { run, list, path } = await newRun(id, name);
        return {
          path,
          setup: chooseFromMenu("Delete"),
          steps: [click(dialogButton("Delete"))],
          expect: [noText(name)],
          recheck: { path: list, expect: [text("baseline"), noText(name)] },
          isWrite: sends("POST", "/runs/delete"),
          happened: () => database.has(`runs where run_uuid = '${run}' and lifecycle_stage = 'deleted'`),
        };
      },
    },
  ];
}
