// Transmission's web UI: jQuery, which polls and writes by POST to one RPC address. A refusal comes inside a 200.
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Action, type App, click, element, fill, noText, sends, text } from "../app.ts";
import { apiAt } from "../hosting/api.ts";
import { aptInstall, aptUnpack } from "../hosting/install.ts";
import { startServer } from "../hosting/server.ts";

const PAGE = "/transmission/web/";
const RPC = "/transmission/rpc";
const SESSION_HEADER = "x-transmission-session-id";

type Call = <Value>(method: string, values?: object) => Promise<Value>;

export const transmission: App = {
  install(home) {
    // Installing the daemon would also have it start at every boot. The client brings the same libraries and pages.
    aptInstall("transmission-cli");
    aptUnpack(home, "transmission-daemon");
  },
  async start(place) {
    const { data, port } = place;
    const settings = {
      "rpc-bind-address": "127.0.0.1",
      "rpc-port": port,
      "bind-address-ipv4": "127.0.0.1",
      "bind-address-ipv6": "::1",
      "download-dir": data,
      "dht-enabled": false,
      "pex-enabled": false,
      "lpd-enabled": false,
      "utp-enabled": false,
      "port-forwarding-enabled": false,
    };
    writeFileSync(join(data, "settings.json"), JSON.stringify(settings));
    const command = join(place.home, "root/usr/bin/transmission-daemon");
    await startServer(place, { command, args: ["--foreground", "--config-dir", data] });
    const address = `http://127.0.0.1:${port}${RPC}`;
    return actions(async <Value>(method: string, values?: object) => {
      // A request without a session id gets one, in a 409.
      const session = (await fetch(address, { method: "HEAD" })).headers.get(SESSION_HEADER) ?? "";
      const api = apiAt(address, { [SESSION_HEADER]: session });
      const answer = await api.send<{ result: string; arguments: Value }>("POST", "", { method, arguments: values });
      if (answer.result !== "success") throw new Error(`${method} answered: ${answer.result}`);
      return answer.arguments;
    });
  },
};

interface Torrent {
  name: string;
  /** 0 when it is paused. */
  status: number;
}

/** A torrent of one short file, with no tracker, in base64. */
const metainfo = (name: string) =>
  btoa(
    `d4:infod6:lengthi1e4:name${name.length}:${name}12:piece lengthi16384e6:pieces20:${hash("sha1", name).slice(20)}ee`,
  );

function actions(call: Call): Action[] {
  const find = async (name: string) =>
    (await call<{ torrents: Torrent[] }>("torrent-get", { fields: ["name", "status"] })).torrents.find(
      (torrent) => torrent.name === name,
    );
  /** Leaves this torrent alone in the list, and running. */
  async function onlyTorrent(id: string): Promise<string> {
    await call("torrent-remove");
    await call("torrent-add", { metainfo: metainfo(`Lectures ${id}`) });
    return `Lectures ${id}`;
  }
  const row = (name: string) => `#torrent_list li:has-text("${name}")`;

  return [
    {
      name: "add a magnet link",
      canBeRefused: true,
      async prepare(id, refused) {
        await onlyTorrent(id);
        const name = `Podcast-${id}`;
        const magnet = `magnet:?xt=urn:btih:${hash("sha1", id).slice(refused ? 5 : 0)}&dn=${name}`;
        return {
          path: PAGE,
          setup: [click('[title="Open Torrent"]'), fill("#torrent_upload_url", magnet)],
          steps: [click("#upload_confirm_button")],
          expect: [text(name)],
          recheck: { path: PAGE, expect: [text(name)] },
          isWrite: sends("POST", RPC, "torrent-add"),
          happened: async () => (await find(name)) !== undefined,
        };
      },
    },
    {
      name: "pause a torrent",
      async prepare(id) {
        const name = await onlyTorrent(id);
        const expect = [text("Paused", { within: "#torrent_list" })];
        return {
          path: PAGE,
          setup: [click(row(name))],
          steps: [click('[title="Pause Selected Torrents"]')],
          expect,
          recheck: { path: PAGE, expect },
          isWrite: sends("POST", RPC, "torrent-stop"),
          // The daemon stops a torrent at its next tick.
          happened: async () => (await sleep(1000).then(() => find(name)))?.status === 0,
        };
      },
    },
    {
      name: "remove a torrent",
      async prepare(id) {
        const name = await onlyTorrent(id);
        return {
          path: PAGE,
          setup: [click(row(name)), click('[title="Remove Selected Torrents"]')],
          steps: [click("#dialog_confirm_button")],
          expect: [noText(name)],
          recheck: { path: PAGE, expect: [noText(name)] },
          isWrite: sends("POST", RPC, "torrent-remove"),
          happened: async () => (await find(name)) === undefined,
        };
      },
    },
    // From the footer, because opening the preferences makes the daemon ask a public host to test its port.
    {
      name: "turn on the speed limits",
      async prepare(id) {
        await onlyTorrent(id);
        const setting = "alt-speed-enabled";
        await call("session-set", { [setting]: false });
        const expect = [element("#turtle-button.selected")];
        return {
          path: PAGE,
          steps: [click("#turtle-button")],
          expect,
          recheck: { path: PAGE, expect },
          isWrite: sends("POST", RPC, "session-set"),
          happened: async () => (await call<Record<string, unknown>>("session-get"))[setting] === true,
        };
      },
    },
  ];
}
