// TiddlyWiki's Node server. The page changes its own copy first, and syncs drafts and results in the background.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Action, type App, type Case, check, click, element, fill, sends, text } from "../app.ts";
import { type Api, apiAt } from "../hosting/api.ts";
import { npmInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

interface Tiddler {
  title: string;
  text?: string;
}

/** The server answers first, and writes a tiddler to its file at most once a second. */
const LONGEST_FLUSH_MS = 2000;

const tool = (label: string) => `.tc-story-river button[aria-label="${label}"]`;
const [EDIT, DONE] = [tool("Edit this tiddler"), tool("Confirm changes to this tiddler")];
const TITLE = ".tc-story-river input.tc-titlebar";
const pathOf = (title: string) => `/tiddlers/${encodeURIComponent(title)}`;
const saves = (title: string): Case["isWrite"] => sends("PUT", pathOf(title));
const shown = (title: string) => `[data-tiddler-title="${title}"]`;

export const tiddlywiki: App = {
  install: (home) => npmInstall(home, "tiddlywiki@5.4.1"),
  async start(place) {
    const wiki = [join(place.home, "node_modules/tiddlywiki/tiddlywiki.js"), join(place.data, "wiki")];
    execFileSync(process.execPath, [...wiki, "--init", "server"]);
    await startServer(place, {
      command: process.execPath,
      args: [...wiki, "--listen", "host=127.0.0.1", `port=${place.port}`],
    });
    const api = apiAt(`http://127.0.0.1:${place.port}`, { "x-requested-with": "TiddlyWiki" });
    return actions(api, join(place.data, "wiki/tiddlers"));
  },
};

function actions(api: Api, folder: string): Action[] {
  async function fileHolds(name: string, part: string): Promise<boolean> {
    await sleep(LONGEST_FLUSH_MS);
    const file = join(folder, name);
    return existsSync(file) && readFileSync(file, "utf8").includes(part);
  }
  /** Empties the wiki first, since a draft that an earlier try left behind is announced on every page. */
  async function startWith(...tiddlers: Tiddler[]): Promise<void> {
    for (const { title } of await api.send<Tiddler[]>("GET", "/recipes/default/tiddlers.json"))
      await api.send("DELETE", `/bags/default${pathOf(title)}`);
    for (const tiddler of tiddlers) await api.send("PUT", `/recipes/default${pathOf(tiddler.title)}`, tiddler);
  }

  return [
    {
      name: "tag a tiddler",
      async prepare(id) {
        await startWith({ title: id, text: "Lentil soup." });
        const expect = [text("Dinner", { within: `${shown(id)} .tc-tags-wrapper` })];
        return {
          path: `/#${id}`,
          setup: [click(EDIT), fill('input[placeholder="tag name"]', "Dinner"), click(".tc-add-tag-button button")],
          steps: [click(DONE)],
          expect,
          recheck: { path: `/#${id}`, expect },
          isWrite: saves(id),
          happened: () => fileHolds(`${id}.tid`, "tags: Dinner"),
        };
      },
    },
    {
      name: "add a field",
      async prepare(id) {
        await startWith({ title: id, text: "Serves {{!!serves}} people." });
        const expect = [text("Serves six people")];
        return {
          path: `/#${id}`,
          setup: [
            click(EDIT),
            fill('input[placeholder="field name"]', "serves"),
            fill('[placeholder="field value"]', "six"),
            click(".tc-edit-field-add-button button"),
          ],
          steps: [click(DONE)],
          expect,
          recheck: { path: `/#${id}`, expect },
          isWrite: saves(id),
          happened: () => fileHolds(`${id}.tid`, "serves: six"),
        };
      },
    },
    {
      name: "clone a tiddler",
      canBeRefused: true,
      async prepare(id, refused) {
        const copy = `Copy-${id}`;
        await startWith({ title: id, text: "Pack a torch." });
        return {
          path: `/#${id}`,
          setup: [click(tool("more")), click(tool("Clone this tiddler")), fill(TITLE, refused ? "" : copy)],
          steps: [click(DONE)],
          expect: [element(shown(copy))],
          recheck: { path: `/#${copy}`, expect: [text("Pack a torch", { within: shown(copy) })] },
          isWrite: saves(copy),
          happened: () => fileHolds(`${copy}.tid`, "Pack a torch"),
        };
      },
    },
    {
      name: "tick off a task",
      async prepare(id) {
        await startWith({ title: id, text: '<$checkbox tag="Done"> Water the plants</$checkbox>' });
        const box = `${shown(id)} input[type="checkbox"]`;
        const expect = [element(box, { checked: true })];
        return {
          path: `/#${id}`,
          steps: [check(box)],
          expect,
          recheck: { path: `/#${id}`, expect },
          isWrite: saves(id),
          happened: () => fileHolds(`${id}.tid`, "tags: Done"),
        };
      },
    },
    {
      name: "import a file",
      async prepare(id) {
        await startWith();
        const file = { name: `${id}.txt`, contentType: "text/plain", data: btoa("Meet at the station.") };
        return {
          path: "/",
          setup: [
            click('.tc-sidebar-tabs button:has-text("Tools")'),
            { action: "upload", selector: '.tc-sidebar-tabs input[type="file"]', files: [file] },
          ],
          steps: [click('.tc-import button:has-text("Import")')],
          expect: [text("The following tiddlers were imported")],
          recheck: { path: `/#${file.name}`, expect: [text("Meet at the station")] },
          isWrite: saves(file.name),
          happened: () => fileHolds(file.name, "Meet at the station"),
        };
      },
    },
  ];
}
