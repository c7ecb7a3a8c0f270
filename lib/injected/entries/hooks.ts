// Runs in the page's own world before its scripts, for the few facts that no other world can see.
import { answer } from "../channel.ts";
import { CONSOLE_RATIONS } from "../diagnosis/rations.ts";
import { followCanvases } from "../main-world/canvases.ts";
import { beginAction, currentEpoch, followInput, gateAction, nameCause } from "../main-world/cause.ts";
import { followElements, listClickable } from "../main-world/elements.ts";
import { beginDescent, endDescent, followIntersections, letHide } from "../main-world/intersections.ts";
import { followMessages } from "../main-world/messages.ts";
import { followPickers } from "../main-world/pickers.ts";
import { followRequests, knowsAnswer } from "../main-world/requests.ts";
import { expectResizes, followResizes } from "../main-world/resizes.ts";
import { followStores, noteCopying, noteStores, storesWritten } from "../main-world/stores.ts";
import { followTimers, reportTimers, runNextTimer } from "../main-world/timers.ts";
import { wrap } from "../main-world/wrap.ts";

/** Each of these costs a round trip to Node, or a whole tab. */
const MOST_DIALOGS = 100;
const MOST_WINDOWS = 20;

followInput();
followTimers();
followRequests();
followMessages();
followStores();
followElements();
followCanvases();
followIntersections();
followResizes();
followPickers();

ration(console, ["log", "info", "debug", "trace", "dir", "table"], CONSOLE_RATIONS.log);
ration(console, ["warn"], CONSOLE_RATIONS.warning);
ration(console, ["error"], CONSOLE_RATIONS.error);
ration(window, ["alert", "confirm", "prompt"], MOST_DIALOGS);
ration(window, ["open"], MOST_WINDOWS);

answer("cause", nameCause);
answer("knowsAnswer", knowsAnswer);
answer("timers", reportTimers);
answer("runNextTimer", runNextTimer);
answer("noteCopying", noteCopying);
answer("gateAction", gateAction);
answer("stored", storesWritten);
answer("beginAction", () => {
  beginAction();
  noteStores();
});
answer("listClickable", listClickable);
answer("beginDescent", beginDescent);
answer("endDescent", endDescent);
answer("letHide", letHide);
answer("expectResizes", expectResizes);

/** The load has this many calls, and so has each action. */
function ration<Owner extends object>(owner: Owner, names: (keyof Owner)[], most: number): void {
  let [epoch, calls] = [0, 0];
  for (const name of names)
    wrap(owner, name, (call) => {
      if (epoch !== currentEpoch()) [epoch, calls] = [currentEpoch(), 0];
      return calls++ < most ? call() : null;
    });
}
