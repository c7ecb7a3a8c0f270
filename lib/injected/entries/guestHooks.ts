// The hooks for somebody else's browser. They change nothing that the page does, and can be taken out again.
import { answer, ask } from "../channel.ts";
import { leave } from "../leaving.ts";
import { followCanvases } from "../main-world/canvases.ts";
import { beginAction, followInput, nameCause } from "../main-world/cause.ts";
import { followElements, listClickable } from "../main-world/elements.ts";
import { joinLate } from "../main-world/latecomer.ts";
import { followMessages } from "../main-world/messages.ts";
import { followPickers } from "../main-world/pickers.ts";
import { followRequests, knowsAnswer } from "../main-world/requests.ts";
import { followStores, noteStores, storesWritten } from "../main-world/stores.ts";
import { followTimers, reportTimers } from "../main-world/timers.ts";

// Those of a listener whose connection broke may still be here.
ask("leave");

followInput();
followTimers();
followRequests();
followMessages();
followStores();
followElements();
followCanvases();
followPickers();
const isLate = document.querySelector("script, body *") !== null;
if (isLate) joinLate();

answer("cause", nameCause);
answer("knowsAnswer", knowsAnswer);
answer("timers", reportTimers);
answer("joinedLate", () => isLate);
answer("stored", storesWritten);
answer("beginAction", () => {
  beginAction();
  noteStores();
});
answer("listClickable", listClickable);
answer("leave", leave);
