// Verdaccio's web UI: React and Material UI, with a token in local storage. Signing in and a new password are its only writes.
import { hash } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  click,
  element,
  fill,
  PASSWORD,
  sends,
  text,
  USER,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { npmInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const SUBMIT = "#login--dialog-button-submit";
const ACCOUNT_MENU = '[data-testid="logInDialogIcon"]';

const credentials = (user: string, password: string) => [
  click('[data-testid="header--button-login"]'),
  fill("#login--dialog-username", user),
  fill("#login--dialog-password", password),
];
const account = (user: string) => `${user}:{SHA}${hash("sha1", PASSWORD, "base64")}\n`;

export const verdaccio: App = {
  install: (home) => npmInstall(home, "verdaccio@6.10.4"),
  async start(place) {
    const [config, accounts] = [join(place.data, "config.yaml"), join(place.data, "htpasswd")];
    writeFileSync(accounts, account(USER));
    const settings = {
      storage: join(place.data, "storage"),
      auth: { htpasswd: { file: accounts, algorithm: "sha1" } },
      uplinks: {},
      packages: { "**": { access: "$authenticated", publish: "$authenticated" } },
      web: { gravatar: false },
      flags: { changePassword: true },
      log: { type: "stdout", format: "json", level: "http" },
    };
    writeFileSync(config, JSON.stringify(settings));
    const program = join(place.home, "node_modules/verdaccio/bin/verdaccio");
    const args = [program, "--config", config, "--listen", `127.0.0.1:${place.port}`];
    return actions(accounts, await startServer(place, { command: process.execPath, args }));
  },
  signIn: { path: "/", steps: [...credentials(USER, PASSWORD), click(SUBMIT), waitFor(ACCOUNT_MENU)] },
};

function actions(accounts: string, log: string): Action[] {
  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare(id, refused) {
        appendFileSync(accounts, account(id));
        return {
          path: "/",
          setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
          steps: [click(SUBMIT)],
          expect: [element(ACCOUNT_MENU)],
          isWrite: sends("POST", "/sec/login"),
          // Tokens are not stored, but the request log names a user once the password is accepted.
          happened: () => readFileSync(log, "utf8").includes(`"user":"${id}"`),
        };
      },
    },
    {
      name: "change the password",
      canBeRefused: true,
      prepare(id, refused) {
        const chosen = `pear-orchard-${id}`;
        writeFileSync(accounts, account(USER));
        return {
          path: "/-/web/change-password",
          setup: [
            fill('[name="username"]', USER),
            fill('[name="oldPassword"]', refused ? WRONG_PASSWORD : PASSWORD),
            fill('[name="newPassword"]', chosen),
            fill('[name="confirmPassword"]', chosen),
          ],
          steps: [click(button("Change Password"))],
          expect: [text("changed your password successfully")],
          isWrite: sends("PUT", "/sec/reset_password"),
          happened: () => readFileSync(accounts, "utf8").includes(hash("sha1", chosen, "base64")),
        };
      },
    },
  ];
}
