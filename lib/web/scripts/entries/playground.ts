import { followJob, sendDraft, showError } from "../calls.ts";
import { copyAsCurl } from "../curl.ts";
import { byId } from "../dom.ts";
import { currentDraft, startEditor } from "../editor.ts";
import { getFreeKey, requireKey, showUsage, watchKey } from "../service.ts";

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
byId("get-key").addEventListener("click", () => oneAtATime(getFreeKey));
byId("copy").addEventListener("click", copyAsCurl);
startEditor();
watchKey(showUsage);

// The history links here.
const asked = new URLSearchParams(location.hash.slice(1));
const job = asked.get("job");
if (job) void followJob(job);
