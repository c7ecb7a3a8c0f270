// Django's admin, with the flat pages and redirects that come with it: forms, a redirect, and a message.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  select,
  sends,
  text,
  USER,
  WRONG_PASSWORD,
  waitFor,
} from "../app.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const SETTINGS = `
INSTALLED_APPS += ["django.contrib.sites", "django.contrib.flatpages", "django.contrib.redirects"]
SITE_ID = 1
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
`;
const SAVE = 'input[name="_save"]';
const credentials = (user: string, password: string) => [fill("#id_username", user), fill("#id_password", password)];

export const django: App = {
  install: (home) => condaInstall(home, "django=6.0.3"),
  async start(place) {
    const python = join(place.home, "env/bin/python");
    const run = (...args: string[]) => execFileSync(python, args, { cwd: place.data });
    run("-m", "django", "startproject", "office", ".");
    appendFileSync(join(place.data, "office/settings.py"), SETTINGS);
    run("manage.py", "migrate");
    const database = openSqlite(place, join(place.data, "db.sqlite3"));
    newAdmin(database, USER);
    await startServer(place, {
      command: python,
      args: ["manage.py", "runserver", "--noreload", `127.0.0.1:${place.port}`],
    });
    return actions(database);
  },
  signIn: { path: "/admin/", steps: [...credentials(USER, PASSWORD), click(button("Log in")), waitFor("#user-tools")] },
};

function newAdmin(database: Database, username: string): number {
  const password = ["md5", "salt", hash("md5", `salt${PASSWORD}`)].join("$");
  const rights = { is_superuser: 1, is_staff: 1, is_active: 1 };
  const profile = { first_name: "", last_name: "", email: "", date_joined: "2026-01-05 09:00:00" };
  return database.insert("auth_user", { username, password, ...rights, ...profile });
}

function actions(database: Database): Action[] {
  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare(id, refused) {
        const user = newAdmin(database, id);
        return {
          path: "/admin/login/?next=/admin/",
          setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
          steps: [click(button("Log in"))],
          expect: [text("Site administration")],
          isWrite: sends("POST", "/admin/login/"),
          happened: () => database.has(`auth_user where id = ${user} and last_login is not null`),
        };
      },
    },
    {
      name: "add a flat page",
      canBeRefused: true,
      prepare: (id, refused) => ({
        path: "/admin/flatpages/flatpage/add/",
        setup: [
          fill("#id_url", refused ? `about ${id}` : `/about/${id}/`),
          fill("#id_title", `About us ${id}`),
          select("#id_sites", "example.com"),
        ],
        steps: [click(SAVE)],
        expect: [text(`About us ${id}`)],
        recheck: { path: "/admin/flatpages/flatpage/", expect: [text(`About us ${id}`)] },
        isWrite: sends("POST", "/flatpage/add/"),
        happened: () => database.has(`django_flatpage where title = 'About us ${id}'`),
      }),
    },
    {
      name: "rename a group",
      canBeRefused: true,
      prepare(id, refused) {
        const [group, name] = [database.insert("auth_group", { name: `Helpdesk ${id}` }), `Support ${id}`];
        if (refused) database.insert("auth_group", { name });
        return {
          path: `/admin/auth/group/${group}/change/`,
          setup: [fill("#id_name", name)],
          steps: [click(SAVE)],
          expect: [text("was changed successfully")],
          recheck: { path: "/admin/auth/group/", expect: [text(name)] },
          isWrite: sends("POST", "/change/"),
          happened: () => database.has(`auth_group where id = ${group} and name = '${name}'`),
        };
      },
    },
    {
      name: "grant permissions",
      prepare(id) {
        const group = database.insert("auth_group", { name: `Writers ${id}` });
        const path = `/admin/auth/group/${group}/change/`;
        const expect = [element('#id_permissions_to option[title$="Can add flat page"]')];
        return {
          path,
          setup: [click("#id_permissions_add_all")],
          steps: [click('input[name="_continue"]')],
          expect,
          recheck: { path, expect },
          isWrite: sends("POST", "/change/"),
          happened: () => database.has(`auth_group_permissions where group_id = ${group}`),
        };
      },
    },
    {
      name: "delete a redirect",
      prepare(id) {
        const redirect = database.insert("django_redirect", {
          site_id: 1,
          old_path: `/sale-${id}/`,
          new_path: "/shop/",
        });
        return {
          path: `/admin/redirects/redirect/${redirect}/delete/`,
          steps: [click('#content input[type="submit"]')],
          expect: [text("was deleted successfully")],
          recheck: { path: "/admin/redirects/redirect/", expect: [noText(`/sale-${id}/`)] },
          isWrite: sends("POST", "/delete/"),
          happened: () => !database.has(`django_redirect where id = ${redirect}`),
        };
      },
    },
  ];
}
