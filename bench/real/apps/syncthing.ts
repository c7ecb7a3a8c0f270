// Syncthing: an AngularJS page that changes before it saves, and holds a long poll open for events.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Action, type App, click, element, fill, noText, PASSWORD, sends, text } from "../app.ts";
import { type Api, apiAt } from "../hosting/api.ts";
import { aptUnpack } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const configuration = (port: number) => `<configuration version="36">
  <gui enabled="true"><address>127.0.0.1:${port}</address><apikey>${PASSWORD}</apikey></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:0</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <setLowPriority>false</setLowPriority>
  </options>
</configuration>`;

export const syncthing: App = {
  install: (home) => aptUnpack(home, "syncthing"),
  async start(place) {
    const { home, data, port } = place;
    writeFileSync(join(data, "config.xml"), configuration(port));
    await startServer(place, {
      command: join(home, "root/usr/bin/syncthing"),
      args: ["serve", `--home=${data}`, "--no-browser", "--no-restart", "--no-upgrade"],
      env: { HOME: data },
    });
    return actions(apiAt(`http://127.0.0.1:${port}/rest`, { "x-api-key": PASSWORD }), data);
  },
};

interface Folder {
  id: string;
  label: string;
  paused: boolean;
}

function actions(api: Api, data: string): Action[] {
  const folders = () => api.send<Folder[]>("GET", "/config/folders");
  const hasFolder = async (test: (folder: Folder) => boolean) => (await folders()).some(test);
  /** Leaves this folder alone on the page, with no notice from an earlier try. */
  async function onlyFolder(id: string): Promise<string> {
    for (const older of await folders()) await api.send("DELETE", `/config/folders/${older.id}`);
    await api.send("POST", "/config/folders", { id, label: `Photos ${id}`, path: join(data, id) });
    await api.send("POST", "/system/error/clear");
    return `Photos ${id}`;
  }
  const press = (within: string, label: string) => click(`${within} button:has-text("${label}")`);
  const edit = (label: string) => [press("#folders", label), press("#folders", "Edit")];
  const isSave = sends("PUT", "/rest/config");

  return [
    {
      name: "add a folder",
      canBeRefused: true,
      async prepare(id, refused) {
        await onlyFolder(id);
        const label = `Invoices ${id}`;
        return {
          path: "/",
          setup: [
            press("body", "Add Folder"),
            fill("#folderLabel", label),
            fill("#folderID", refused ? id : `invoices-${id}`),
            fill("#folderPath", join(data, `invoices-${id}`)),
          ],
          steps: [press("#editFolder", "Save")],
          expect: [text(label, { within: "#folders" })],
          recheck: { path: "/", expect: [text(label)] },
          isWrite: isSave,
          happened: () => hasFolder((folder) => folder.label === label),
        };
      },
    },
    {
      name: "pause a folder",
      async prepare(id) {
        const expect = [text("Paused", { within: "#folders" })];
        return {
          path: "/",
          setup: [press("#folders", await onlyFolder(id))],
          steps: [press("#folders", "Pause")],
          expect,
          recheck: { path: "/", expect },
          isWrite: isSave,
          happened: () => hasFolder((folder) => folder.id === id && folder.paused),
        };
      },
    },
    {
      name: "ignore some files",
      async prepare(id) {
        const [label, file] = [await onlyFolder(id), join(data, id, ".stignore")];
        return {
          path: "/",
          setup: [...edit(label), click('a:has-text("Ignore Patterns")'), fill('[name="ignoresText"]', "*.tmp")],
          steps: [press("#editFolder", "Save")],
          expect: [element("#editFolder", { not: true })],
          isWrite: sends("POST", "/rest/db/ignores"),
          happened: () => existsSync(file) && readFileSync(file, "utf8").includes("*.tmp"),
        };
      },
    },
    {
      name: "remove a folder",
      async prepare(id) {
        const label = await onlyFolder(id);
        return {
          path: "/",
          setup: [...edit(label), press("#editFolder", "Remove")],
          steps: [press("#remove-folder-confirmation", "Yes")],
          expect: [noText(label)],
          recheck: { path: "/", expect: [noText(label)] },
          isWrite: isSave,
          happened: async () => !(await hasFolder((folder) => folder.id === id)),
        };
      },
    },
    {
      name: "rename this device",
      async prepare(id) {
        await onlyFolder(id);
        const name = `Laptop ${id}`;
        return {
          path: "/",
          setup: [click('a:has-text("Actions")'), click('a:has-text("Settings")'), fill("#DeviceName", name)],
          steps: [press("#settings", "Save")],
          expect: [text(name)],
          recheck: { path: "/", expect: [text(name)] },
          isWrite: isSave,
          happened: async () =>
            (await api.send<{ name: string }[]>("GET", "/config/devices")).some((device) => device.name === name),
        };
      },
    },
  ];
}
