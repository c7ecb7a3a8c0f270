// DokuWiki: plain PHP forms, with everything in text files.
import { hash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Action,
  type App,
  button,
  check,
  click,
  element,
  fill,
  noText,
  PASSWORD,
  select,
  sends,
  text,
  USER,
  waitFor,
} from "../app.ts";
import { aptInstall } from "../hosting/install.ts";
import { startPhp } from "../hosting/server.ts";

const DATA_FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp".split(" ");
const account = (user: string, groups: string) =>
  `${[user, hash("md5", PASSWORD), user, `${user}@example.test`, groups].join(":")}\n`;

export const dokuwiki: App = {
  install: () => aptInstall("php-cli", "dokuwiki"),
  async start(place) {
    const { data } = place;
    for (const folder of DATA_FOLDERS) mkdirSync(join(data, folder));
    const settings = {
      savedir: data,
      title: "Team wiki",
      useacl: 1,
      superuser: "@admin",
      autopasswd: 0,
      updatecheck: 0,
    };
    const assignments = Object.entries(settings).map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};`);
    const files = {
      "prepend.php": "<?php define('DOKU_CONF', __DIR__ . '/');",
      "local.php": ["<?php", ...assignments].join("\n"),
      "acl.auth.php": "* @ALL 1\n* @user 16\n",
      "users.auth.php": account(USER, "admin,user"),
      "wordblock.local.conf": "cheap-watches\n",
      "pages/start.txt": "====== Team wiki ======\nNotes for everyone.",
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(data, name), content);
    await startPhp(place, "/usr/share/dokuwiki", { auto_prepend_file: join(data, "prepend.php") });
    return actions(data);
  },
  signIn: {
    path: "/doku.php?id=start&do=login",
    steps: [
      fill('#dw__login [name="u"]', USER),
      fill('#dw__login [name="p"]', PASSWORD),
      click('#dw__login [type="submit"]'),
      waitFor("li.logout"),
    ],
  },
};

function actions(data: string): Action[] {
  const exists = (name: string) => existsSync(join(data, name));
  const holds = (name: string, part: string) => readFileSync(join(data, name), "utf8").includes(part);
  function newPage(id: string): string {
    writeFileSync(
      join(data, `pages/${id}.txt`),
      "====== Travel ======\nBook early.\n\n===== Trains =====\nSecond class.\n",
    );
    return `/doku.php?id=${id}`;
  }
  const isSave = sends("POST", "/doku.php", "do%5Bsave%5D");

  return [
    {
      name: "edit a section",
      canBeRefused: true,
      prepare(id, refused) {
        const path = newPage(id);
        const line = refused ? `See cheap-watches ${id}` : `Keep your receipts ${id}`;
        return {
          path,
          setup: [click(".editbutton_2 button"), fill("#wiki__text", `===== Trains =====\n${line}`)],
          steps: [click("#edbtn__save")],
          expect: [text(line)],
          recheck: { path, expect: [text(line)] },
          isWrite: isSave,
          happened: () => holds(`pages/${id}.txt`, line),
        };
      },
    },
    {
      name: "delete a page",
      prepare(id) {
        const path = newPage(id);
        return {
          path: `${path}&do=edit`,
          setup: [fill("#wiki__text", "")],
          steps: [click("#edbtn__save")],
          expect: [text("This page does not exist anymore")],
          recheck: { path, expect: [noText("Book early")] },
          isWrite: isSave,
          happened: () => !exists(`pages/${id}.txt`),
        };
      },
    },
    {
      name: "register",
      asVisitor: true,
      canBeRefused: true,
      prepare(id, refused) {
        if (refused) appendFileSync(join(data, "users.auth.php"), account(id, "user"));
        const fields = {
          login: id,
          pass: PASSWORD,
          passchk: PASSWORD,
          fullname: `Newcomer ${id}`,
          email: `${id}@example.test`,
        };
        return {
          path: "/doku.php?id=start&do=register",
          setup: Object.entries(fields).map(([name, value]) => fill(`#dw__register [name="${name}"]`, value)),
          steps: [click('#dw__register [type="submit"]')],
          expect: [text("The user has been created")],
          isWrite: sends("POST", "/doku.php", "do=register"),
          happened: () => holds("users.auth.php", `Newcomer ${id}`),
        };
      },
    },
    {
      name: "add an access rule",
      prepare(id) {
        const path = "/doku.php?id=start&do=admin&page=acl";
        const expect = [text(`@${id}`, { within: "#acl_manager table" })];
        return {
          path,
          setup: [
            select('#acl__user [name="acl_t"]', "__g__"),
            fill('#acl__user [name="acl_w"]', id),
            click(button("Select")),
            check('#acl__info input[name="acl"][value="2"]'),
          ],
          steps: [click('[name="cmd[save]"]')],
          expect,
          recheck: { path, expect },
          isWrite: sends("POST", "/doku.php", "cmd%5Bsave%5D"),
          happened: () => holds("acl.auth.php", `@${id}`),
        };
      },
    },
    {
      name: "delete a file",
      prepare(id) {
        const name = `${id}.pdf`;
        writeFileSync(join(data, "media", name), "%PDF-1.4");
        return {
          path: `/doku.php?id=start&do=media&image=${name}`,
          dialogs: "accept",
          steps: [click("#mediamanager__btn_delete button")],
          expect: [text("has been deleted")],
          recheck: { path: "/doku.php?id=start&do=media", expect: [element(`[title="${name}"]`, { not: true })] },
          isWrite: ({ path, body }) => `${path} ${body}`.includes(`delete=${name}`),
          happened: () => !exists(`media/${name}`),
        };
      },
    },
  ];
}
