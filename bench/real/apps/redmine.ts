// Redmine: Rails forms with flash messages, and links that post by script.
import { hash, randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import {
  type Action,
  type App,
  click,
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
import { aptInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const ROOT = "/usr/share/redmine";
/** Debian's package migrates this one and loads the default trackers and roles into it. */
const NEW_DATABASE = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default";

const SERVER = `
  require '${ROOT}/config/environment'
  project = Project.create!(name: 'Website', identifier: 'website', is_public: false)
  Member.create!(project: project, user: User.find_by_login('${USER}'), roles: [Role.givable.first])
  Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ENV['PORT'])`;

const credentials = (user: string, password: string) => [fill("#username", user), fill("#password", password)];

export const redmine: App = {
  // Unless it is named, apt settles for phpMyAdmin's dbconfig-no-thanks, which makes no database.
  install: () => aptInstall("dbconfig-sqlite3", "redmine", "redmine-sqlite", "ruby-webrick"),
  async start(place) {
    const file = join(place.data, "redmine.sqlite3");
    copyFileSync(NEW_DATABASE, file);
    for (const folder of ["config", "files", "log", "public", "tmp"]) mkdirSync(join(place.data, folder));
    writeFileSync(
      join(place.data, "config/database.yml"),
      `production: {adapter: sqlite3, database: "${file}", timeout: 10000}`,
    );
    writeFileSync(join(place.data, "config/secret_key.txt"), randomUUID());
    const database = openSqlite(place, file);
    const user = newUser(database, USER);
    // An instance is a folder, named from where Debian keeps them.
    const env = {
      REDMINE_INSTANCE: relative(join(ROOT, "instances"), place.data),
      RAILS_ENV: "production",
      PORT: String(place.port),
    };
    await startServer(place, { command: "ruby", args: ["-C", ROOT, "-r", "webrick", "-e", SERVER], env });
    return actions(database, user);
  },
  signIn: { path: "/login", steps: [...credentials(USER, PASSWORD), click("#login-submit"), waitFor("#loggedas")] },
};

const timestamps = () => {
  const now = new Date().toISOString().slice(0, 19).replace("T", " ");
  return { created_on: now, updated_on: now };
};

function newUser(database: Database, login: string): number {
  const salt = randomUUID();
  const hashed_password = hash("sha1", salt + hash("sha1", PASSWORD));
  const profile = { firstname: login, lastname: "Tester", language: "en", mail_notification: "none" };
  const user_id = database.insert("users", { type: "User", login, salt, hashed_password, ...profile, ...timestamps() });
  database.insert("email_addresses", { user_id, address: `${login}@example.test`, is_default: 1, ...timestamps() });
  return user_id;
}

function actions(database: Database, author_id: number): Action[] {
  function newIssue(subject: string): number {
    const kind = { project_id: 1, tracker_id: 1, status_id: 1, priority_id: 2 };
    const issue = database.insert("issues", { subject, author_id, lft: 1, rgt: 2, ...kind, ...timestamps() });
    database.run(`update issues set root_id = id where id = ${issue}`);
    return issue;
  }
  const list = "/projects/website/issues?set_filter=1&per_page=100";

  return [
    {
      name: "sign in",
      asVisitor: true,
      canBeRefused: true,
      prepare(id, refused) {
        const user = newUser(database, id);
        return {
          path: "/login",
          setup: credentials(id, refused ? WRONG_PASSWORD : PASSWORD),
          steps: [click("#login-submit")],
          expect: [text(`Logged in as ${id}`)],
          isWrite: sends("POST", "/login"),
          happened: () => database.has(`tokens where user_id = ${user} and action = 'session'`),
        };
      },
    },
    {
      name: "create an issue",
      canBeRefused: true,
      prepare(id, refused) {
        const subject = `Checkout fails with an error ${id}`;
        return {
          path: "/projects/website/issues/new",
          setup: [
            fill("#issue_subject", subject),
            fill("#issue_start_date", "2030-05-10"),
            fill("#issue_due_date", refused ? "2030-05-01" : "2030-05-20"),
          ],
          steps: [click('#issue-form input[name="commit"]')],
          expect: [text("Issue #\\d+ created", { regex: true })],
          recheck: { path: list, expect: [text(subject)] },
          isWrite: ({ method, path }) => method === "POST" && path === "/projects/website/issues",
          happened: () => database.has(`issues where subject = '${subject}'`),
        };
      },
    },
    {
      name: "add a note",
      prepare(id) {
        const [issue, note] = [newIssue("Update the footer"), `The new text is ready ${id}`];
        return {
          path: `/issues/${issue}`,
          setup: [click("#content > .contextual .icon-edit"), fill("#issue_notes", note)],
          steps: [click('#issue-form input[name="commit"]')],
          expect: [text(note)],
          recheck: { path: `/issues/${issue}`, expect: [text(note)] },
          isWrite: sends("POST", `/issues/${issue}`),
          happened: () => database.has(`journals where notes = '${note}'`),
        };
      },
    },
    {
      name: "log time",
      canBeRefused: true,
      prepare(id, refused) {
        const issue = newIssue("Resize the photos");
        return {
          path: `/issues/${issue}/time_entries/new`,
          setup: [
            fill("#time_entry_hours", refused ? "two" : "2"),
            fill("#time_entry_comments", `First batch ${id}`),
            select("#time_entry_activity_id", "Design"),
          ],
          steps: [click('#new_time_entry input[name="commit"]')],
          expect: [text("Successful creation")],
          recheck: { path: "/projects/website/time_entries", expect: [text(`First batch ${id}`)] },
          isWrite: ({ method, path }) => method === "POST" && path.endsWith("/time_entries"),
          happened: () => database.has(`time_entries where issue_id = ${issue}`),
        };
      },
    },
    {
      name: "watch an issue",
      prepare() {
        const issue = newIssue("Renew the domain");
        return {
          path: `/issues/${issue}`,
          steps: [click("#content > .contextual .icon-fav-off")],
          expect: [text("Unwatch")],
          recheck: { path: `/issues/${issue}`, expect: [text("Unwatch")] },
          isWrite: sends("POST", "/watchers/watch"),
          happened: () => database.has(`watchers where watchable_id = ${issue}`),
        };
      },
    },
    {
      name: "delete an issue",
      prepare(id) {
        const subject = `Old banner ${id}`;
        const issue = newIssue(subject);
        return {
          path: `/issues/${issue}`,
          dialogs: "accept",
          setup: [click("#content > .contextual .drdn-trigger")],
          steps: [click("#content > .contextual .icon-del")],
          expect: [noText(subject)],
          recheck: { path: list, expect: [noText(subject)] },
          isWrite: sends("POST", `/issues/${issue}`, "_method=delete"),
          happened: () => !database.has(`issues where id = ${issue}`),
        };
      },
    },
  ];
}
