import type { JobSummary } from "../../../contract/resources/jobs.ts";
import type { ReportEntry, ReportQuery } from "../../../contract/resources/reports.ts";
import type { SessionAnswer } from "../../../contract/resources/sessions.ts";
import { dotted, headlineOf, type Tone } from "../../wording.ts";
import { byId, make, plainButton } from "../dom.ts";
import { api, baseUrl, currentKey, watchKey } from "../service.ts";

const VERDICTS_AT_A_TIME = 20;

const filter = byId("verdict", HTMLSelectElement);
const trouble = byId("trouble");

const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

function attempt(work: () => Promise<unknown>): void {
  trouble.hidden = true;
  work().catch((error: Error) => Object.assign(trouble, { textContent: error.message, hidden: false }));
}

interface Item {
  tone: Tone;
  label: string;
  text: string;
  href?: string;
  body?: string;
  details: (string | HTMLElement)[];
  action?: HTMLElement;
}

function item({ tone, label, text, href, body = "", details, action }: Item): HTMLElement {
  const title = href ? make("a", { href }, text) : make("bdi", {}, text);
  const lines = [title, make("p", { dir: "auto" }, body), ...details.map((line) => make("small", {}, line))];
  return make("li", { className: tone }, make("b", {}, label), make("div", {}, ...lines), action ?? "");
}

/** The filters are in the address, so that they outlast a reload and a visit to a report. */
const filters = () => new URLSearchParams(location.hash.slice(1));

const sessionLink = (id: string, text: string) => make("a", { href: `#session=${id}` }, text);

/** A list that is read a page at a time. The answer starts it afresh, and what was still on its way is dropped. */
function pagedList(id: string, read: (cursor?: string) => Promise<[HTMLElement[], cursor?: string]>) {
  const [list, more] = [byId(id), byId(`more-${id}`)];
  let latest = 0;
  async function load(from?: string): Promise<void> {
    const asked = ++latest;
    const [items, cursor] = await read(from);
    if (asked !== latest) return;
    if (from) list.append(...items);
    else list.replaceChildren(...items);
    more.hidden = !cursor;
    more.onclick = () => attempt(() => load(cursor));
  }
  return () => load();
}

function reportItem(entry: ReportEntry): HTMLElement {
  const { id, verdict, outcome, steps, summary, reportUrl, created_at, url, session_id } = entry;
  const action = plainButton("Delete", () =>
    attempt(async () => {
      if (!confirm("Delete this report and its screenshots?")) return;
      await api().deleteReport(id);
      action.closest("li")?.remove();
    }),
  );
  const place = make("span", {}, dotted(when(created_at), url));
  if (session_id && !filters().has("session")) place.append(" · ", sessionLink(session_id, "its session"));
  const text = steps || "No steps";
  const { tone, headline } = headlineOf(entry);
  return item({
    tone,
    label: verdict ? headline : String(outcome),
    text,
    href: reportUrl,
    body: summary,
    details: [place],
    action,
  });
}

function jobItem({ id, type, status, progress, created_at, error }: JobSummary): HTMLElement {
  const cancel = () => attempt(() => api().cancelJob(id).finally(loadJobs));
  return item({
    tone: status === "failed" ? "fail" : "quiet",
    label: status,
    text: `/${type}: ${progress.done} of ${progress.total} steps`,
    href: `${baseUrl}/#job=${id}`,
    details: [dotted(when(created_at), error)],
    action: status === "queued" ? plainButton("Cancel", cancel) : undefined,
  });
}

function sessionItem({ session_id, created_at, live, pageOpen }: SessionAnswer): HTMLElement {
  const end = async () => {
    if (confirm("End this session? Its page and its cookies are lost.")) await api().deleteSession(session_id);
    await loadSessions();
  };
  const drive = make("a", { href: `${baseUrl}/#session=${session_id}` }, "drive it");
  const links = [sessionLink(session_id, "Its verdicts and its check"), " · ", drive];
  return item({
    tone: "quiet",
    label: pageOpen ? "live page" : live ? "page closed" : "saved state",
    text: session_id,
    details: [`Since ${when(created_at)}`, ...(live ? [make("span", {}, ...links)] : [])],
    action: plainButton("End", () => attempt(end)),
  });
}

const loadReports = pagedList("reports", async (cursor) => {
  const verdict = (filter.value || undefined) as ReportQuery["verdict"];
  const session_id = filters().get("session") ?? undefined;
  const page = await api().listReports({ verdict, session_id, cursor, limit: VERDICTS_AT_A_TIME });
  return [page.reports.map(reportItem), page.cursor];
});

const loadJobs = pagedList("jobs", async (cursor) => {
  const page = await api().listJobs({ cursor });
  return [page.jobs.map(jobItem), page.nextCursor];
});

async function loadSessions(): Promise<void> {
  byId("sessions").replaceChildren(...(await api().listSessions()).sessions.map(sessionItem));
}

async function loadUsage(): Promise<void> {
  const { plan, usage, workingTime, resetsAt } = await api().getUsage();
  const resets = new Date(resetsAt).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  byId("usage").replaceChildren(
    make("b", {}, `${usage.current.toLocaleString()} of ${usage.limit.toLocaleString()} calls this month`),
    make("meter", { max: usage.limit, value: usage.current, ariaLabel: "Calls used" }),
    make("small", {}, dotted(`Plan: ${plan}`, `${workingTime.usedSec} s of work`, `Resets on ${resets}`)),
  );
}

async function loadAll(): Promise<void> {
  const key = currentKey();
  const reveal = (shown: boolean) => {
    for (const id of ["account", "usage"]) byId(id).hidden = !shown;
  };
  reveal(false);
  if (!key) return;
  await Promise.all([loadReports(), loadUsage(), loadSessions(), loadJobs()]);
  if (key === currentKey()) reveal(true);
}

function showFilters(): void {
  filter.value = filters().get("verdict") ?? "";
  filter.selectedIndex = Math.max(0, filter.selectedIndex);
  byId("session-id").textContent = filters().get("session");
  byId("one-session").hidden = !filters().get("session");
}

async function saveCheck(format: "yaml" | "playwright"): Promise<void> {
  const text = String(await api().getCheck(filters().get("session") ?? "", { format }));
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: format === "yaml" ? "check.yaml" : "check.spec.ts" }).click();
  URL.revokeObjectURL(href);
}

for (const button of byId("keep").querySelectorAll("button"))
  button.addEventListener("click", () => attempt(() => saveCheck(button.value === "yaml" ? "yaml" : "playwright")));

showFilters();
addEventListener("hashchange", () => {
  showFilters();
  byId("verdict").scrollIntoView({ block: "nearest" });
  attempt(loadReports);
});
filter.addEventListener("change", () => {
  location.replace(`#${new URLSearchParams({ ...Object.fromEntries(filters()), verdict: filter.value })}`);
});
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(loadAll);
});
// A session may have been ended in another tab, or on the page that Back has just left.
for (const type of ["focus", "pageshow"])
  addEventListener(type, () => currentKey() && !byId("account").hidden && attempt(loadSessions));
watchKey(() => attempt(loadAll));
