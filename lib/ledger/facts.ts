import type { Evidence, PageRequest } from "../contract/evidence.ts";
import type { Ending } from "./ending.ts";
import type { telemetryName } from "./names.ts";

/** What a ledger is made from. */
export interface Facts<Request extends PageRequest = PageRequest>
  extends Pick<Evidence, "navigations" | "inputs" | "firstStep" | "stepCount"> {
  requests: Request[];
  pageUrl: string;
}

/** A request before its cause is known, which depends on the others. */
export interface Classified extends PageRequest, Ending {
  /** A read is for data or for a page. An asset is an image, a script, a font or the like. */
  kind: "write" | "read" | "asset";
  telemetry?: ReturnType<typeof telemetryName>;
  /** What the page sent to the same place before any step. */
  atLoad: PageRequest[];
}
