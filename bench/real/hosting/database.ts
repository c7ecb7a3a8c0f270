// An app's own database, for making records and for reading the truth.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Place } from "../app.ts";
import { startServer } from "./server.ts";

export interface Database {
  run(sql: string): void;
  /** Adds a row, and gives its id. */
  insert(table: string, row: Record<string, string | number>): number;
  /** Whether `select 1 from …` finds a row. */
  has(from: string): boolean;
}

function insertion(table: string, row: Record<string, string | number>): string {
  const values = Object.values(row).map((value) => `'${String(value).replaceAll("'", "''")}'`);
  return `insert into ${table} (${Object.keys(row).join()}) values (${values.join()})`;
}

export function openSqlite({ cleanup }: Place, file: string): Database {
  const database = cleanup.use(new DatabaseSync(file, { timeout: 10_000 }));
  return {
    run: (sql) => database.exec(sql),
    insert: (table, row) => Number(database.prepare(insertion(table, row)).run().lastInsertRowid),
    has: (from) => database.prepare(`select 1 from ${from}`).get() !== undefined,
  };
}

/** A private server with one database, `app`, and no port. Its socket lets root in without a password. */
export async function startMariadb(place: Place): Promise<Database & { socket: string }> {
  const socket = join(place.data, "mariadb.sock");
  const shared = ["--no-defaults", `--datadir=${join(place.data, "mariadb")}`, "--innodb-log-file-size=8M"];
  execFileSync("mariadb-install-db", [...shared, "--skip-test-db", "--skip-name-resolve"], { stdio: "pipe" });
  const client = ["--no-defaults", `--socket=${socket}`, "--batch", "--skip-column-names"];
  await startServer(place, {
    command: "mariadbd",
    args: [...shared, "--user=root", `--socket=${socket}`, "--skip-networking", "--sql-mode="],
    isReady: () => spawnSync("mariadb", [...client, "-e", "create database app"]).status === 0,
  });
  const query = (sql: string) => execFileSync("mariadb", [...client, "app", "-e", sql], { encoding: "utf8" });
  return {
    socket,
    run: query,
    insert: (table, row) => Number(query(`${insertion(table, row)}; select last_insert_id()`)),
    has: (from) => query(`select 1 from ${from}`) !== "",
  };
}
