// Radicale's web UI, which reads and writes by WebDAV. It forgets a sign-in at each load, so no case can be rechecked.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  type Case,
  click,
  fill,
  noText,
  PASSWORD,
  sends,
  text,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { aptInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const PROPERTIES = ".Radicale.props";
const TITLE = '[data-name="displayname"]';

const link = (name: string) => `role=link[name="${name}"]`;
const credentials = (user: string, password: string) => [
  fill('[placeholder="Username"]', user),
  fill('[placeholder="Password"]', password),
];
const signIn = (user: string) => [...credentials(user, PASSWORD), click(button("Next")), waitFor("#collectionsscene")];

/** The browser sends each request first without the password, for a 401. Only the repeat can write. */
function afterChallenge(matches: Case["isWrite"]): Case["isWrite"] {
  let seen = 0;
  return (request) => matches(request) && ++seen > 1;
}

export const radicale: App = {
  install: () => aptInstall("radicale"),
  async start(place) {
    const { data, port } = place;
    const [config, accounts] = [join(data, "config"), join(data, "htpasswd")];
    writeFileSync(accounts, "");
    writeFileSync(
      config,
      `[server]\nhosts = 127.0.0.1:${port}
[auth]\ntype = htpasswd\nhtpasswd_filename = ${accounts}\nhtpasswd_encryption = plain
[storage]\nfilesystem_folder = ${data}`,
    );
    await startServer(place, { command: "radicale", args: ["--config", config] });
    return actions(accounts, join(data, "collection-root"));
  },
};

/** Each try has a user of its own, named by its id. */
function actions(accounts: string, root: string): Action[] {
  const addUser = (user: string) => appendFileSync(accounts, `${user}:${PASSWORD}\n`);
  function addUserWithCalendar(user: string): string {
    addUser(user);
    mkdirSync(join(root, user, "work"), { recursive: true });
    const properties = { tag: "VCALENDAR", "D:displayname": `Work ${user}` };
    writeFileSync(join(root, user, "work", PROPERTIES), JSON.stringify(properties));
    return properties["D:displayname"];
  }
  const hasCalendar = (user: string, title: string) =>
    readdirSync(join(root, user))
      .map((folder) => join(root, user, folder, PROPERTIES))
      .some((file) => existsSync(file) && readFileSync(file, "utf8").includes(title));

  return [
    {
      name: "sign in",
      canBeRefused: true,
      prepare(id, refused) {
        addUser(id);
        return {
          path: "/.web/",
          setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
          steps: [click(button("Next"))],
          expect: [text("Collections")],
          isWrite: afterChallenge(sends("PROPFIND", "/", "current-user-principal")),
          // A user's folder is made when the password is first accepted.
          happened: () => existsSync(join(root, id)),
        };
      },
    },
    {
      name: "create a calendar",
      prepare(id) {
        addUserWithCalendar(id);
        const title = `Holidays ${id}`;
        return {
          path: "/.web/",
          setup: [
            ...signIn(id),
            click(link("Create new addressbook or calendar")),
            fill(`#createcollectionscene ${TITLE}`, title),
          ],
          steps: [click(button("Create"))],
          expect: [text(title)],
          isWrite: afterChallenge(sends("MKCOL", `/${id}/`)),
          happened: () => hasCalendar(id, title),
        };
      },
    },
    {
      name: "rename a calendar",
      prepare(id) {
        addUserWithCalendar(id);
        const title = `Meetings ${id}`;
        return {
          path: "/.web/",
          setup: [...signIn(id), click(link("Edit")), fill(`#editcollectionscene ${TITLE}`, title)],
          steps: [click(button("Save"))],
          expect: [text(title)],
          isWrite: afterChallenge(sends("PROPPATCH", `/${id}/`)),
          happened: () => hasCalendar(id, title),
        };
      },
    },
    {
      name: "delete a calendar",
      prepare(id) {
        const title = addUserWithCalendar(id);
        return {
          path: "/.web/",
          setup: [...signIn(id), click(link("Delete"))],
          steps: [click(button("Yes"))],
          expect: [noText(title)],
          isWrite: afterChallenge(sends("DELETE", `/${id}/`)),
          happened: () => !hasCalendar(id, title),
        };
      },
    },
  ];
}
