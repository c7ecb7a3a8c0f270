// Gitea: server-made pages whose forms are often sent by script, followed by a reload.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  click,
  fill,
  noText,
  PASSWORD,
  sends,
  text,
  USER,
  url,
  waitFor,
} from "../app.ts";
import { type Api, apiAt, basicAuth } from "../hosting/api.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const REPO = `/${USER}/website`;
/** The modes of a watch that is on: by choice, or automatically. */
const WATCHING = [1, 3];

export const gitea: App = {
  install: (home) => condaInstall(home, "gitea=1.25.5"),
  async start(place) {
    const config = join(place.data, "app.ini");
    writeFileSync(
      config,
      `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
      [server]
      HTTP_ADDR = 127.0.0.1
      HTTP_PORT = ${place.port}
      ROOT_URL = ${place.origin}/
      OFFLINE_MODE = true
      DISABLE_SSH = true
      [database]
      DB_TYPE = sqlite3
      [security]
      INSTALL_LOCK = true
      PASSWORD_HASH_ALGO = pbkdf2_v1
      [picture]
      DISABLE_GRAVATAR = true
      [cron]
      ENABLED = false
      [cron.update_checker]
      ENABLED = false`,
    );
    const [command, flags] = [join(place.home, "env/bin/gitea"), ["--work-path", place.data, "--config", config]];
    const account = [`--username=${USER}`, `--password=${PASSWORD}`, `--email=${USER}@example.test`];
    execFileSync(command, [...flags, "migrate"]);
    execFileSync(command, [...flags, "admin", "user", "create", ...account, "--must-change-password=false"]);
    await startServer(place, { command, args: [...flags, "web"] });
    const api = apiAt(`http://127.0.0.1:${place.port}/api/v1`, basicAuth(`${USER}:${PASSWORD}`));
    await api.send("POST", "/user/repos", { name: "website", auto_init: true });
    return actions(api, openSqlite(place, join(place.data, "data/gitea.db")));
  },
  signIn: {
    path: "/user/login",
    steps: [fill("#user_name", USER), fill("#password", PASSWORD), click(button("Sign In")), waitFor(".dashboard")],
  },
};

function actions(api: Api, database: Database): Action[] {
  return [
    {
      name: "open an issue",
      canBeRefused: true,
      prepare(id, refused) {
        const [title, body] = [`Search returns nothing ${id}`, `Seen since Monday ${id}`];
        return {
          path: `${REPO}/issues/new`,
          setup: [fill("#issue_title", refused ? " " : title), fill('textarea[name="content"]', body)],
          steps: [click(button("Create Issue"))],
          expect: [text(body)],
          recheck: { path: `${REPO}/issues`, expect: [text(title)] },
          isWrite: sends("POST", "/issues/new"),
          happened: () => database.has(`issue where content = '${body}'`),
        };
      },
    },
    {
      name: "close an issue",
      async prepare(id) {
        const { number } = await api.send<{ number: number }>("POST", `/repos${REPO}/issues`, {
          title: `Add a sitemap ${id}`,
        });
        return {
          path: `${REPO}/issues/${number}`,
          steps: [click("#status-button")],
          expect: [text("Reopen")],
          recheck: { path: `${REPO}/issues?state=closed`, expect: [text(`Add a sitemap ${id}`)] },
          isWrite: sends("POST", `/issues/${number}/comments`),
          happened: () => database.has(`issue where name = 'Add a sitemap ${id}' and is_closed`),
        };
      },
    },
    {
      name: "create an organization",
      canBeRefused: true,
      prepare(id, refused) {
        const name = refused ? `design team ${id}` : `design-${id}`;
        return {
          path: "/org/create",
          setup: [fill("#org_name", name)],
          steps: [click(button("Create Organization"))],
          expect: [url(`/org/${name}/dashboard`)],
          recheck: { path: "/user/settings/organization", expect: [text(name)] },
          isWrite: sends("POST", "/org/create"),
          happened: () => database.has(`user where name = '${name}'`),
        };
      },
    },
    {
      name: "stop watching a repository",
      async prepare(id) {
        const repository = await api.send<{ id: number }>("POST", "/user/repos", { name: `theme-${id}` });
        const path = `/${USER}/theme-${id}`;
        return {
          path,
          steps: [click(button("Unwatch"))],
          expect: [noText("Unwatch")],
          recheck: { path, expect: [noText("Unwatch")] },
          isWrite: sends("POST", "/action/unwatch"),
          happened: () => !database.has(`watch where repo_id = ${repository.id} and mode in (${WATCHING})`),
        };
      },
    },
    {
      name: "delete a repository",
      canBeRefused: true,
      async prepare(id, refused) {
        const name = `draft-${id}`;
        await api.send("POST", "/user/repos", { name });
        return {
          path: `/${USER}/${name}/settings`,
          setup: [
            click('[data-modal="#delete-repo-modal"]'),
            fill('#delete-repo-modal [name="repo_name"]', refused ? "draft" : name),
          ],
          steps: [click("#delete-repo-modal .red.button")],
          expect: [text("The repository has been deleted")],
          recheck: { path: `/${USER}?tab=repositories`, expect: [noText(name)] },
          isWrite: sends("POST", `/${name}/settings`),
          happened: () => !database.has(`repository where name = '${name}'`),
        };
      },
    },
  ];
}
