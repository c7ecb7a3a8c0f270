// Adminer on a SQLite file: plain forms, messages that quote SQL, and one save by Ajax.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  check,
  click,
  fill,
  noText,
  PASSWORD,
  select,
  sends,
  text,
  USER,
  waitFor,
} from "../app.ts";
import { type Database, openSqlite } from "../hosting/database.ts";
import { aptInstall, aptUnpack } from "../hosting/install.ts";
import { startPhp } from "../hosting/server.ts";

/** The file is named from the folder of index.php. */
const DATABASE = `/?sqlite=&username=${USER}&db=shop.db`;
const CUSTOMERS = `${DATABASE}&select=customers&limit=200`;
const field = (name: string) => `[name="fields[${name}]"]`;

export const adminer: App = {
  install(home) {
    aptInstall("php-cli", "php-sqlite3");
    aptUnpack(home, "adminer");
  },
  async start(place) {
    const [source, site] = [join(place.home, "root/usr/share/adminer"), join(place.data, "site")];
    mkdirSync(site);
    writeFileSync(
      join(site, "index.php"),
      `<?php
      function adminer_object() {
        foreach (['plugin', 'version-noverify', 'login-password-less'] as $name) require "${source}/plugins/$name.php";
        $password = new AdminerLoginPasswordLess(password_hash('${PASSWORD}', PASSWORD_BCRYPT, ['cost' => 4]));
        // Each signed-out row counts as a failed login, and 30 would lock the address out.
        $unthrottled = new class { function bruteForceKey() { return uniqid(); } };
        return new AdminerPlugin([new AdminerVersionNoverify(), $password, $unthrottled]);
      }
      require '${source}/adminer.php';`,
    );
    const database = openSqlite(place, join(site, "shop.db"));
    database.run(
      "create table customers (id integer primary key autoincrement, email text not null unique, city text not null)",
    );
    database.insert("customers", { email: "first@example.test", city: "Porto" });
    await startPhp(place, site);
    return actions(database);
  },
  signIn: {
    path: DATABASE,
    steps: [fill('[name="auth[password]"]', PASSWORD), click(button("Login")), waitFor("#logout")],
  },
};

function actions(database: Database): Action[] {
  const newCustomer = (id: string) => database.insert("customers", { email: `${id}@example.test`, city: "Ghent" });

  return [
    {
      name: "insert a row",
      canBeRefused: true,
      prepare(id, refused) {
        if (refused) newCustomer(id);
        return {
          path: `${DATABASE}&edit=customers`,
          setup: [fill(field("email"), `${id}@example.test`), fill(field("city"), "Turin")],
          steps: [click('input[value="Save"]')],
          expect: [text("has been inserted")],
          recheck: { path: CUSTOMERS, expect: [text(`${id}@example.test`)] },
          isWrite: sends("POST", "edit=customers"),
          happened: () => database.has(`customers where email = '${id}@example.test' and city = 'Turin'`),
        };
      },
    },
    {
      name: "save a row and go on editing",
      canBeRefused: true,
      prepare(id, refused) {
        const [customer, email] = [newCustomer(id), refused ? "first@example.test" : `new-${id}@example.test`];
        return {
          path: `${DATABASE}&edit=customers&where%5Bid%5D=${customer}`,
          setup: [fill(field("email"), email)],
          steps: [click('input[name="insert"]')],
          expect: [text("Item has been updated")],
          recheck: { path: CUSTOMERS, expect: [text(email)] },
          isWrite: sends("POST", "edit=customers"),
          happened: () => database.has(`customers where id = ${customer} and email = '${email}'`),
        };
      },
    },
    {
      name: "delete a row",
      prepare(id) {
        const customer = newCustomer(id);
        return {
          path: CUSTOMERS,
          dialogs: "accept",
          setup: [check(`tr:has-text("${id}@example.test") input[type="checkbox"]`)],
          steps: [click('input[name="delete"]')],
          expect: [noText(`${id}@example.test`)],
          recheck: { path: CUSTOMERS, expect: [noText(`${id}@example.test`)] },
          isWrite: sends("POST", "select=customers"),
          happened: () => !database.has(`customers where id = ${customer}`),
        };
      },
    },
    {
      name: "run a statement",
      canBeRefused: true,
      prepare(id, refused) {
        const customer = newCustomer(id);
        const statement = `UPDATE customers SET ${refused ? "town" : "city"} = 'Lyon ${id}' WHERE id = ${customer}`;
        return {
          path: `${DATABASE}&sql=`,
          // The editor copies its text into the form on key presses.
          setup: [{ action: "type", selector: "pre.sqlarea", value: statement }],
          steps: [click(button("Execute"))],
          expect: [text("Query executed OK")],
          recheck: { path: CUSTOMERS, expect: [text(`Lyon ${id}`)] },
          isWrite: sends("POST", "sql="),
          happened: () => database.has(`customers where city = 'Lyon ${id}'`),
        };
      },
    },
    {
      name: "create a table",
      canBeRefused: true,
      prepare(id, refused) {
        const table = `orders_${id}`;
        if (refused) database.run(`create table ${table} (placed text)`);
        return {
          path: `${DATABASE}&create=`,
          setup: [
            fill('#form input[name="name"]', table),
            fill('[name="fields[1][field]"]', "total"),
            select('[name="fields[1][type]"]', "real"),
          ],
          steps: [click('input[value="Save"]')],
          expect: [text(`Table: ${table}`)],
          recheck: { path: DATABASE, expect: [text(table)] },
          isWrite: sends("POST", "create="),
          happened: () => database.has(`pragma_table_info('${table}') where name = 'total'`),
        };
      },
    },
    {
      name: "drop a table",
      prepare(id) {
        const table = `import_${id}`;
        database.run(`create table ${table} (line text)`);
        return {
          path: `${DATABASE}&create=${table}`,
          dialogs: "accept",
          steps: [click('input[name="drop"]')],
          expect: [text("Table has been dropped")],
          recheck: { path: DATABASE, expect: [noText(table)] },
          isWrite: sends("POST", `create=${table}`),
          happened: () => !database.has(`sqlite_master where name = '${table}'`),
        };
      },
    },
  ];
}
