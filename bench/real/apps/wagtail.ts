// Wagtail's admin: forms that Stimulus enhances, and a page editor that saves drafts and previews as one types.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Action, type App, button, click, fill, noText, PASSWORD, sends, text, USER, waitFor } from "../app.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const SETTINGS = `
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
`;
// Pages form a tree that only Wagtail can extend, so each try takes one of these.
const SEED = `
from django.contrib.auth.models import User
from home.models import HomePage
User.objects.create_superuser("${USER}", "${USER}@example.com", "${PASSWORD}")
home = HomePage.objects.get()
for number in range(40):
    home.add_child(instance=HomePage(title=f"Spare {number}", slug=f"spare-{number}"))
`;
const HOME_PAGE = 3;

export const wagtail: App = {
  install: (home) => condaInstall(home, "wagtail=7.3.1", "django=6.0.3"),
  async start(place) {
    const python = join(place.home, "env/bin/python");
    const run = (...args: string[]) => execFileSync(python, args, { cwd: place.data });
    run(join(place.home, "env/bin/wagtail"), "start", "office", ".");
    appendFileSync(join(place.data, "office/settings/dev.py"), SETTINGS);
    writeFileSync(join(place.data, "home/templates/home/home_page.html"), "<!doctype html><h1>{{ page.title }}</h1>");
    run("manage.py", "migrate");
    run("manage.py", "shell", "-c", SEED);
    await startServer(place, {
      command: python,
      args: ["manage.py", "runserver", "--noreload", `127.0.0.1:${place.port}`],
    });
    return actions(openSqlite(place, join(place.data, "db.sqlite3")));
  },
  signIn: {
    path: "/admin/login/",
    steps: [
      fill("#id_username", USER),
      fill("#id_password", PASSWORD),
      click(button("Sign in")),
      waitFor("#wagtail-sidebar"),
    ],
  },
};

function actions(database: Database): Action[] {
  let lastPage = HOME_PAGE;
  function newPage(title: string, slug: string): number {
    const names = `title = '${title}', draft_title = '${title}', slug = '${slug}', url_path = '/home/${slug}/'`;
    database.run(`update wagtailcore_page set ${names} where id = ${++lastPage}`);
    return lastPage;
  }

  return [
    {
      name: "publish a new title",
      prepare(id) {
        const [page, title] = [newPage(`Hours ${id}`, id), `Opening times ${id}`];
        return {
          path: `/admin/pages/${page}/edit/`,
          setup: [fill("#id_title", title), click('footer button:has-text("More actions")')],
          steps: [click(button("Publish"))],
          expect: [text("has been published")],
          recheck: { path: `/${id}/`, expect: [text(title)] },
          isWrite: sends("POST", `/pages/${page}/edit/`, "action-publish"),
          happened: () => database.has(`wagtailcore_page where id = ${page} and live and title = '${title}'`),
        };
      },
    },
    {
      name: "add a redirect",
      canBeRefused: true,
      prepare(id, refused) {
        const [from, to] = [`/sale-${id}`, `https://shop.example.com/${id}`];
        const redirect = { old_path: from, is_permanent: 1, automatically_created: 0, redirect_page_route_path: "" };
        if (refused)
          database.insert("wagtailredirects_redirect", { ...redirect, redirect_link: "https://example.com/" });
        return {
          path: "/admin/redirects/add/",
          setup: [fill("#id_old_path", from), fill("#id_redirect_link", to)],
          steps: [click(button("Create"))],
          expect: [text(from)],
          recheck: { path: "/admin/redirects/", expect: [text(to)] },
          isWrite: sends("POST", "/redirects/add/"),
          happened: () => database.has(`wagtailredirects_redirect where redirect_link = '${to}'`),
        };
      },
    },
    {
      name: "delete a page",
      prepare(id) {
        const title = `Old offer ${id}`;
        const page = newPage(title, id);
        return {
          path: `/admin/pages/${page}/delete/`,
          steps: [click(button("Yes, delete it"))],
          expect: [noText(title)],
          recheck: { path: `/admin/pages/${HOME_PAGE}/`, expect: [noText(title)] },
          isWrite: sends("POST", `/pages/${page}/delete/`),
          happened: () => !database.has(`wagtailcore_page where id = ${page}`),
        };
      },
    },
    {
      name: "change account details",
      canBeRefused: true,
      prepare(id, refused) {
        // The browser accepts a domain without a dot, and Django does not.
        const email = refused ? `${id}@example` : `${id}@example.com`;
        const field = (name: string) => `#id_name_email-${name}`;
        return {
          path: "/admin/account/",
          setup: [
            fill(field("first_name"), "Robin"),
            fill(field("last_name"), `Ash ${id}`),
            fill(field("email"), email),
          ],
          steps: [click(button("Save"))],
          // No recheck: the save renews the session's key, so a lost reply signs the user out.
          expect: [text("Your account settings have been changed")],
          isWrite: sends("POST", "/admin/account/"),
          happened: () => database.has(`auth_user where last_name = 'Ash ${id}'`),
        };
      },
    },
  ];
}
