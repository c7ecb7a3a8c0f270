// phpMyAdmin on MariaDB: jQuery sends every form and link by Ajax, and most errors arrive with status 200.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  click,
  fill,
  noText,
  PASSWORD,
  type Place,
  sends,
  text,
  USER,
  waitFor,
} from "../app.ts";
import { type Database, startMariadb } from "../hosting/database.ts";
import { aptInstall } from "../hosting/install.ts";
import { startPhp } from "../hosting/server.ts";

const route = (name: string, table?: string) => `/index.php?route=${name}${table ? `&db=app&table=${table}` : ""}`;

export const phpmyadmin: App = {
  install: () =>
    aptInstall("php-cli", "mariadb-server-core", "mariadb-client-core", "dbconfig-no-thanks", "phpmyadmin"),
  async start(place) {
    const database = await startMariadb(place);
    database.run(`grant all on *.* to ${USER}@localhost identified by '${PASSWORD}'`);
    await startPhp(place, makeSite(place, database.socket));
    return actions(database);
  },
  signIn: {
    path: "/index.php",
    steps: [
      fill("#input_username", USER),
      fill("#input_password", PASSWORD),
      click("#input_go"),
      waitFor("#pma_navigation"),
    ],
  },
};

/** A copy, because Debian's reads its settings from /etc. */
function makeSite({ data }: Place, socket: string): string {
  const site = join(data, "site");
  const filter = (path: string) => !/\/(?:doc|locale)$/.test(path);
  cpSync("/usr/share/phpmyadmin", site, { recursive: true, dereference: true, filter });
  const paths = join(site, "libraries/vendor_config.php");
  writeFileSync(paths, readFileSync(paths, "utf8").replace(/\/(?:etc|var\/lib)\/phpmyadmin/g, data));
  writeFileSync(
    join(data, "config.inc.php"),
    `<?php
    $cfg['blowfish_secret'] = str_repeat('plum', 8);
    $cfg['Servers'][1] = ['host' => 'localhost', 'socket' => '${socket}'];
    $cfg['VersionCheck'] = false;
    $cfg['SendErrorReports'] = 'never';`,
  );
  return site;
}

function actions(database: Database): Action[] {
  function newTable(id: string): string {
    const table = `customers_${id}`;
    database.run(`create table ${table} (id int primary key auto_increment, email varchar(80) unique, city varchar(40));
      insert into ${table} (email, city) values ('ada@example.test', 'Porto'), ('bo@example.test', 'Ghent')`);
    return table;
  }

  return [
    {
      name: "create a database",
      canBeRefused: true,
      prepare(id, refused) {
        const [path, name] = [route("/server/databases"), `shop_${id}`];
        if (refused) database.run(`create database ${name} comment 'older'`);
        return {
          path,
          setup: [fill("#text_create_db", name)],
          steps: [click(button("Create"))],
          expect: [text("No tables found in database")],
          recheck: { path, expect: [text(name)] },
          isWrite: sends("POST", "/server/databases/create"),
          happened: () =>
            database.has(`information_schema.schemata where schema_name = '${name}' and schema_comment = ''`),
        };
      },
    },
    {
      name: "insert a row",
      canBeRefused: true,
      prepare(id, refused) {
        const [table, email] = [newTable(id), refused ? "ada@example.test" : `${id}@example.test`];
        return {
          path: route("/table/change", table),
          setup: [fill("#field_2_3", email), fill("#field_3_3", "Turin")],
          steps: [click("#buttonYes")],
          expect: [text("1 row inserted")],
          recheck: { path: route("/sql", table), expect: [text(email)] },
          isWrite: sends("POST", "/table/replace"),
          happened: () => database.has(`${table} where city = 'Turin'`),
        };
      },
    },
    {
      name: "edit a cell",
      canBeRefused: true,
      prepare(id, refused) {
        const [table, email] = [newTable(id), refused ? "ada@example.test" : `${id}@example.test`];
        const [path, editor] = [route("/sql", table), ".edit_box"];
        return {
          path,
          setup: [{ action: "dblclick", selector: 'td.data:has-text("bo@example.test")' }, fill(editor, email)],
          steps: [{ action: "press_key", key: "Enter", selector: editor }],
          expect: [text("1 row affected")],
          recheck: { path, expect: [text(email)] },
          isWrite: sends("POST", "/table/replace"),
          happened: () => database.has(`${table} where id = 2 and email = '${email}'`),
        };
      },
    },
    {
      name: "delete a row",
      prepare(id) {
        const table = newTable(id);
        const [path, expect] = [route("/sql", table), [noText("bo@example.test")]];
        return {
          // The link asks first only in a list that was loaded by Ajax.
          path: route("/table/search", table),
          setup: [click('#topmenu a:has-text("Browse")'), click('tr:has-text("bo@example.test") a.delete_row')],
          steps: [click(button("OK"))],
          expect,
          recheck: { path, expect },
          isWrite: sends("POST", "/index.php", "sql_query=DELETE"),
          happened: () => !database.has(`${table} where id = 2`),
        };
      },
    },
    {
      name: "run a statement",
      canBeRefused: true,
      prepare(id, refused) {
        const table = newTable(id);
        const statement = `UPDATE ${table} SET ${refused ? "town" : "city"} = 'Lyon' WHERE id = 2`;
        return {
          path: `${route("/database/sql")}&db=app`,
          setup: [fill("#sqlqueryform .CodeMirror", statement)],
          steps: [click("#button_submit_query")],
          expect: [text("1 row affected")],
          recheck: { path: route("/sql", table), expect: [text("Lyon")] },
          isWrite: sends("POST", "route=/import"),
          happened: () => database.has(`${table} where city = 'Lyon'`),
        };
      },
    },
  ];
}
