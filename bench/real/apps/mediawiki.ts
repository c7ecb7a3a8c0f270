// MediaWiki: PHP forms that scripts rebuild as widgets, and a watch star that calls the API.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Action, type App, button, click, element, fill, PASSWORD, sends, text, USER, waitFor } from "../app.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { aptInstall, aptUnpack } from "../hosting/install.ts";
import { startPhp } from "../hosting/server.ts";

const SETTINGS = `
$wgPingback = false;
$wgEnableEmail = false;
$wgRateLimits = [];
$wgPasswordAttemptThrottle = [];
$wgSpamRegex = ['/cheap-watches/'];
`;
const page = (title: string) => `/index.php?title=${title}`;

export const mediawiki: App = {
  install(home) {
    aptInstall("php-cli", "php-sqlite3", "php-intl", "php-mbstring", "php-xml");
    aptUnpack(home, "mediawiki", "mediawiki-classes");
  },
  async start(place) {
    const { home, data, origin } = place;
    const site = join(home, "root/usr/share/mediawiki");
    const maintain = (script: string, args: string[], input?: string) =>
      execFileSync("php", [join(site, "maintenance", script), ...args], { input, stdio: "pipe" });
    const options = { dbtype: "sqlite", dbpath: data, dbname: "wiki", confpath: data, server: origin, pass: PASSWORD };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    maintain("install.php", [...flags, "--scriptpath=", "Team wiki", USER]);
    const [settings, prepend] = [join(data, "LocalSettings.php"), join(data, "prepend.php")];
    appendFileSync(settings, `${SETTINGS}$wgCacheDirectory = '${data}/cache';`);
    writeFileSync(prepend, `<?php define('MW_CONFIG_FILE', '${settings}');`);
    await startPhp(place, site, { auto_prepend_file: prepend });
    return actions(openSqlite(place, join(data, "wiki.sqlite")), (title) => {
      maintain("edit.php", [`--conf=${settings}`, title], "Book early.");
      return title;
    });
  },
  signIn: {
    path: page("Special:UserLogin"),
    steps: [fill("#wpName1", USER), fill("#wpPassword1", PASSWORD), click("#wpLoginAttempt"), waitFor("#pt-logout")],
  },
};

function actions(database: Database, newPage: (title: string) => string): Action[] {
  return [
    {
      name: "edit a page",
      canBeRefused: true,
      prepare(id, refused) {
        const path = page(newPage(`Travel_${id}`));
        const line = refused ? `See cheap-watches ${id}` : `Keep your receipts ${id}`;
        return {
          path: `${path}&action=edit`,
          setup: [fill("#wpTextbox1", line)],
          steps: [click(button("Save changes"))],
          expect: [text(line)],
          recheck: { path, expect: [text(line)] },
          isWrite: sends("POST", "action=submit"),
          happened: () => database.has(`text where old_text = '${line}'`),
        };
      },
    },
    {
      name: "move a page",
      canBeRefused: true,
      prepare(id, refused) {
        const title = newPage(`Travel_${id}`);
        // A title cannot hold square brackets.
        const target = refused ? `Trips [${id}]` : `Trips ${id}`;
        return {
          path: page(`Special:MovePage/${title}`),
          setup: [fill('[name="wpNewTitleMain"]', target)],
          steps: [click(button("Move page"))],
          expect: [text("has been moved")],
          recheck: { path: page(`Trips_${id}`), expect: [text("Book early")] },
          isWrite: sends("POST", "MovePage"),
          happened: () => database.has(`logging where log_type = 'move' and log_title = '${title}'`),
        };
      },
    },
    {
      name: "watch a page",
      prepare(id) {
        const title = newPage(`Travel_${id}`);
        return {
          path: page(title),
          steps: [click("#ca-watch a")],
          expect: [text("added to your watchlist")],
          recheck: { path: page(title), expect: [element("#ca-unwatch")] },
          isWrite: ({ method, path, body }) => method === "POST" && `${path} ${body}`.includes("action=watch"),
          happened: () => database.has(`watchlist where wl_title = '${title}'`),
        };
      },
    },
    {
      name: "save preferences",
      prepare(id) {
        const [path, field, signature] = [page("Special:Preferences"), '[name="wpnickname"]', `Robin ${id}`];
        return {
          path,
          setup: [fill(field, signature)],
          steps: [click(button("Save"))],
          expect: [text("Your preferences have been saved")],
          recheck: { path, expect: [element(field, { value: signature })] },
          isWrite: sends("POST", "Preferences"),
          happened: () => database.has(`user_properties where up_property = 'nickname' and up_value = '${signature}'`),
        };
      },
    },
    {
      name: "delete a page",
      prepare(id) {
        const title = newPage(`Travel_${id}`);
        return {
          path: `${page(title)}&action=delete`,
          setup: [fill('[name="wpReason"]', "Out of date")],
          steps: [click(button("Delete page"))],
          expect: [text("has been deleted")],
          recheck: { path: page(title), expect: [text("There is currently no text in this page")] },
          isWrite: sends("POST", "action=delete"),
          happened: () => !database.has(`page where page_title = '${title}'`),
        };
      },
    },
  ];
}
