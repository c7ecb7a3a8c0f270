import { followJob, sendDraft, showError } from "../calls.ts";
import { copyAsCurl } from "../curl.ts";
import { byId } from "../dom.ts";
import { currentDraft, startEditor } from "../editor.ts";
import { releasingDraft } from "../held.ts";
import { getFreeKey, requireKey, showUsage, watchKey } from "../service.ts";
import { checkSession, endSession, readingDraft, resumeSession } from "../session.ts";

const runButton = byId("run");

/** A button that is disabled loses the keyboard's focus, so it is only marked. */
async function oneAtATime(work: () => Promise<void>): Promise<void> {
  if (runButton.ariaDisabled === "true") return;
  runButton.ariaDisabled = "true";
  await work().catch(showError);
  runButton.ariaDisabled = "false";
}

const withKey = (work: () => Promise<void>) => async (): Promise<void> => {
  await oneAtATime(() => requireKey().then(work));
  byId("outcome").scrollIntoView({ block: "nearest" });
  await showUsage();
};

const run = withKey(() => sendDraft(currentDraft()));
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  void run();
});
// A quick answer comes between the two halves of a double click.
runButton.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
byId("form").addEventListener(
  "keydown",
  (event) => {
    const isNewLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
    if (!event.repeat || event.key !== "Enter" || isNewLine) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
document.addEventListener("visibilitychange", () => document.hidden || checkSession());
byId("get-key").addEventListener("click", () => oneAtATime(getFreeKey));
byId("copy").addEventListener("click", copyAsCurl);
byId("read-page").addEventListener(
  "click",
  withKey(() => sendDraft(readingDraft())),
);
for (const how of ["send", "drop"] as const) {
  const release = withKey(async () => {
    const draft = releasingDraft(how);
    if (draft) await sendDraft(draft);
  });
  // The second half of a double click could release the write that follows from the first.
  const button = byId(`${how}-held`);
  button.addEventListener("click", (event) => event.detail > 1 || release());
  button.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
}
byId("end-session").addEventListener("click", () => oneAtATime(endSession));
startEditor();
watchKey(showUsage);

// The history links here.
const asked = new URLSearchParams(location.hash.slice(1));
resumeSession(asked.get("session"));
if (asked.has("session")) history.replaceState(null, "", location.pathname);
const job = asked.get("job");
if (job) void followJob(job);
