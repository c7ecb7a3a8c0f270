import { join } from "node:path";
import { build } from "esbuild";

/** The widgets that hold several controls. */
const PARTS_OF = { "Start date": "Stay", "End date": "Stay", Least: "Price", Most: "Price", "4 Stars": "Stars" };

/** Bundles one of apps/ from its npm packages, opens it in a live session, and acts on it by the refs of its outline. */
export async function openApp({ api, site }, name, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "apps", `${name}.jsx`)],
    bundle: true,
    write: false,
    outdir: "/",
    jsx: "automatic",
    loader: { ".ttf": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"' },
  });
  const [script, styles] = [".js", ".css"].map((ending) =>
    site.route(`/${name}${ending}`, (_, response) =>
      response
        .setHeader("content-type", `text/${ending === ".js" ? "javascript" : "css"}`)
        .end(outputFiles.find(({ path }) => path.endsWith(ending))?.contents),
    ),
  );
  const url = site.page(`<meta name=viewport content="width=device-width"><style>@import "${styles}";</style>
    <div id=app></div><script charset=utf-8 src=${script}></script>`);
  const { session_id } = await api.ok("/sessions", { live: true, ...options });
  const { elements, outline } = await api.ok("/observe", { session_id, url, maxTokens: 8000 });

  return {
    inspect: () => api.ok("/inspect", { session_id }),
    sequence: (steps) => api.ok("/sequence", { session_id, steps }),
    /** What the step says, and the widget's own state afterwards. */
    async act(label, action, value, more = {}) {
      const control = elements.find(({ name }) => name === label);
      if (!control) throw new Error(`The outline has no "${label}":\n${outline}`);
      const steps = [
        { action, selector: `ref=${control.id}`, value, optional: true, ...more },
        { action: "evaluate", script: `state[${JSON.stringify(PARTS_OF[label] ?? label)}]` },
      ];
      const [step, read] = (await api.ok("/sequence", { session_id, steps })).step_results;
      return { said: step.error ?? "ok", state: read.result };
    },
    close: () => api.call(`/sessions/${session_id}`, undefined, { method: "DELETE" }),
  };
}
