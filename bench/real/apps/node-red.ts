// Node-RED's editor: jQuery and an SVG canvas, where edits stay in the page until Deploy sends them all.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  sends,
  text,
  USER,
  uncheck,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { type Api, apiAt } from "../hosting/api.ts";
import { npmInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const DEPLOY = "#red-ui-header-button-deploy";
const MENU = "#red-ui-header-button-sidemenu";
const LOGIN = "#node-dialog-login-submit";

const tab = (label: string) => `#red-ui-workspace-tabs .red-ui-tab:has-text("${label}")`;
const editFlow = (label: string) => ({ action: "dblclick", selector: tab(label) }) as const;
const credentials = (user: string, password: string) => [
  fill("#node-dialog-login-username", user),
  fill("#node-dialog-login-password", password),
];

/** Any name is an account, so that each try at signing in has its own. */
const SETTINGS = `
const users = async (username) => ({ username, permissions: "*" });
module.exports = {
  uiHost: "127.0.0.1",
  flowFile: "flows.json",
  credentialSecret: false,
  adminAuth: {
    type: "credentials",
    users,
    authenticate: async (username, password) => (password === "${PASSWORD}" ? users(username) : null),
  },
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};`;

export const nodeRed: App = {
  install: (home) => npmInstall(home, "node-red@5.0.7"),
  async start(place) {
    writeFileSync(join(place.data, "settings.js"), SETTINGS);
    const program = join(place.home, "node_modules/node-red/red.js");
    const args = [program, "--userDir", place.data, "--port", String(place.port)];
    await startServer(place, { command: process.execPath, args });
    const base = `http://127.0.0.1:${place.port}`;
    const grant = {
      client_id: "node-red-admin",
      grant_type: "password",
      scope: "*",
      username: USER,
      password: PASSWORD,
    };
    const { access_token } = await apiAt(base, {}).send<{ access_token: string }>("POST", "/auth/token", grant);
    return actions(apiAt(base, { authorization: `Bearer ${access_token}` }), join(place.data, ".sessions.json"));
  },
  signIn: { path: "/", steps: [...credentials(USER, PASSWORD), click(LOGIN), { ...waitFor(DEPLOY), timeout: 30_000 }] },
};

function actions(api: Api, sessions: string): Action[] {
  const flow = (label: string) => ({ id: label, type: "tab", label });
  const setFlows = (...labels: string[]) => api.send("POST", "/flows", ["Heating", ...labels].map(flow));
  const hasFlow = async (name: string) =>
    (await api.send<{ label?: string }[]>("GET", "/flows")).some(({ label }) => label === name);
  const deployment = { path: "/", steps: [click(DEPLOY)], isWrite: sends("POST", "/flows") };

  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare: (id, refused) => ({
        path: "/",
        setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
        steps: [click(LOGIN)],
        expect: [element(DEPLOY)],
        isWrite: sends("POST", "/auth/token"),
        happened: () => existsSync(sessions) && readFileSync(sessions, "utf8").includes(`"user":"${id}"`),
      }),
    },
    {
      name: "rename a flow",
      async prepare(id) {
        const name = `Lights ${id}`;
        await setFlows("Garden");
        return {
          ...deployment,
          setup: [editFlow("Garden"), fill("#node-input-name", name), click("#node-dialog-ok")],
          expect: [text("Successfully deployed")],
          recheck: { path: "/", expect: [text(name)] },
          happened: () => hasFlow(name),
        };
      },
    },
    {
      name: "import a flow",
      async prepare(id) {
        const name = `Alarm ${id}`;
        const nodes = [flow(name), { id, type: "comment", z: name, name: "Rings at seven", x: 160, y: 80, wires: [] }];
        await setFlows();
        return {
          ...deployment,
          setup: [
            waitFor(tab("Heating")),
            click(MENU),
            click("#menu-item-import"),
            fill("#red-ui-clipboard-dialog-import-text", JSON.stringify(nodes)),
          ],
          steps: [click("#red-ui-clipboard-dialog-ok"), click(DEPLOY)],
          expect: [text(name)],
          recheck: { path: "/", expect: [text(name)] },
          happened: () => hasFlow(name),
        };
      },
    },
    {
      name: "delete a flow",
      async prepare(id) {
        const name = `Pump ${id}`;
        await setFlows(name);
        return {
          ...deployment,
          setup: [editFlow(name)],
          steps: [click("#node-dialog-delete"), click(DEPLOY)],
          expect: [noText(name)],
          recheck: { path: "/", expect: [text("Heating"), noText(name)] },
          happened: async () => !(await hasFlow(name)),
        };
      },
    },
    {
      name: "hide the grid",
      async prepare() {
        const box = "#user-settings-view-show-grid";
        await setFlows();
        await api.send("POST", "/settings/user", { editor: { view: { "view-show-grid": true } } });
        return {
          path: "/",
          setup: [waitFor(tab("Heating")), click(MENU), click("#menu-item-user-settings")],
          steps: [uncheck(box), click("#node-dialog-ok")],
          expect: [element(".red-ui-workspace-chart-grid", { not: true })],
          isWrite: sends("POST", "/settings/user"),
          happened: async () =>
            JSON.stringify(await api.send("GET", "/settings/user")).includes('"view-show-grid":false'),
        };
      },
    },
  ];
}
