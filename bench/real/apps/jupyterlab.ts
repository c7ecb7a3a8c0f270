// JupyterLab: a desktop-like workbench with context menus and in-place editing, which polls and saves its own layout as it goes.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Step } from "../../../lib/contract/browsing/steps.ts";
import { type Action, type App, click, element, fill, noText, PASSWORD, press, sends, text, waitFor } from "../app.ts";
import { condaInstall } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const listed = (name: string) => `.jp-DirListing-item:has-text("${name}")`;
const menuItem = (label: string) => `role=menuitem[name="${label}"]`;
const rightClick = (selector: string): Step => ({ action: "click", selector, button: "right" });
/** Each try has its own workspace, so that no tab of an earlier one is restored. */
const pageOf = (workspace: string, path: string) => `/lab/workspaces/${workspace}/tree/${path}`;

function write(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

export const jupyterlab: App = {
  install: (home) => condaInstall(home, "python=3.11", "jupyterlab=4.6.4"),
  async start(place) {
    const files = join(place.data, "files");
    const settings = join(place.data, ".jupyter/lab/user-settings/@jupyterlab/apputils-extension");
    mkdirSync(files);
    write(join(settings, "notification.jupyterlab-settings"), '{"fetchNews": "false", "checkForUpdates": false}');
    await startServer(place, {
      command: join(place.home, "env/bin/jupyter-lab"),
      args: [
        "--allow-root",
        "--no-browser",
        "--ip=127.0.0.1",
        `--port=${place.port}`,
        `--ServerApp.root_dir=${files}`,
        "--ServerApp.terminals_enabled=False",
        "--FileContentsManager.delete_to_trash=False",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
      ],
      env: { HOME: place.data, JUPYTER_TOKEN: PASSWORD },
    });
    return actions(files, join(settings, "themes.jupyterlab-settings"));
  },
  signIn: {
    path: "/login",
    steps: [
      fill("#password_input", PASSWORD),
      click("#login_submit"),
      { ...waitFor(".jp-DirListing"), timeout: 30_000 },
    ],
  },
};

function actions(files: string, themeSettings: string): Action[] {
  function newFolder(id: string): string {
    for (const name of ["agenda.txt", "draft.txt"]) write(join(files, id, name), "First thoughts\n");
    return join(files, id);
  }

  return [
    {
      name: "rename a file",
      canBeRefused: true,
      prepare(id, refused) {
        const folder = newFolder(id);
        // The server allows no hidden files.
        const name = `${refused ? "." : ""}report-${id}.txt`;
        return {
          path: pageOf(id, id),
          setup: [rightClick(listed("draft.txt")), click(menuItem("Rename")), fill(".jp-DirListing-editor", name)],
          steps: [press("Enter")],
          expect: [text(name)],
          recheck: { path: pageOf(`${id}-again`, id), expect: [text(name)] },
          isWrite: sends("PATCH", `/api/contents/${id}/`),
          happened: () => existsSync(join(folder, name)),
        };
      },
    },
    {
      name: "save a text file",
      prepare(id) {
        const file = join(newFolder(id), "draft.txt");
        const words = `Second thoughts ${id}`;
        return {
          path: pageOf(id, `${id}/draft.txt`),
          setup: [fill(".jp-FileEditor .cm-content", words)],
          steps: [press("Control+s")],
          expect: [text("Saving completed")],
          recheck: { path: pageOf(`${id}-again`, `${id}/draft.txt`), expect: [text(words)] },
          isWrite: sends("PUT", `/api/contents/${id}/draft.txt`),
          happened: () => readFileSync(file, "utf8").includes(words),
        };
      },
    },
    {
      name: "create a folder",
      prepare(id) {
        const folder = newFolder(id);
        return {
          path: pageOf(id, id),
          setup: [waitFor(listed("draft.txt"))],
          steps: [click('[title="New Folder"]')],
          expect: [text("Untitled Folder")],
          recheck: { path: pageOf(`${id}-again`, id), expect: [text("Untitled Folder")] },
          isWrite: sends("POST", `/api/contents/${id}`),
          happened: () => existsSync(join(folder, "Untitled Folder")),
        };
      },
    },
    {
      name: "delete a file",
      prepare(id) {
        const file = join(newFolder(id), "draft.txt");
        return {
          path: pageOf(id, id),
          setup: [rightClick(listed("draft.txt")), click(menuItem("Delete"))],
          steps: [click('.jp-Dialog button:has-text("Delete")')],
          expect: [noText("draft.txt")],
          recheck: { path: pageOf(`${id}-again`, id), expect: [text("agenda.txt"), noText("draft.txt")] },
          isWrite: sends("DELETE", `/api/contents/${id}/draft.txt`),
          happened: () => !existsSync(file),
        };
      },
    },
    {
      name: "switch to the dark theme",
      prepare(id) {
        newFolder(id);
        write(themeSettings, "{}");
        const expect = [element('body[data-jp-theme-name="JupyterLab Dark"]')];
        return {
          path: pageOf(id, id),
          setup: [waitFor(listed("draft.txt")), click(menuItem("Settings")), click('text="Theme"')],
          steps: [click('text="JupyterLab Dark"')],
          expect,
          recheck: { path: pageOf(`${id}-again`, id), expect },
          isWrite: sends("PUT", "/lab/api/settings/", "JupyterLab Dark"),
          happened: () => /"theme": "JupyterLab Dark"/.test(readFileSync(themeSettings, "utf8")),
        };
      },
    },
  ];
}
