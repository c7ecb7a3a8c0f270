import type { OpenAnswer, OpenRequest } from "../contract/browsing/open.ts";
import { pageFields } from "../contract/browsing/page-options.ts";
import { LIMITS } from "../contract/limits.ts";
import { sessionRequest } from "../contract/resources/sessions.ts";
import { browseOnce } from "./browse.ts";
import type { Services } from "./services.ts";
import { stepFrom } from "./step-from.ts";

export async function open(request: OpenRequest, services: Services): Promise<OpenAnswer> {
  const startedAt = Date.now();
  // Page options go with the first call, and the page keeps them.
  const terms = Object.fromEntries(Object.entries(request).filter(([name]) => !(name in pageFields)));
  // In somebody's own Chrome, an address takes the place of a tab's page only if that tab is named.
  const opensTab = request.url !== undefined && request.tab === undefined;
  // A call reads back the storage of few origins, so a new session is given all of it from the start.
  const startsWithStorage = request.session_id === undefined && request.authState !== undefined;
  const { cookies, ...storage } = request.authState ?? {};
  // A person takes longer than a model.
  const idleSec = request.headed ? LIMITS.longestIdleSec : undefined;
  const starting = {
    idleSec,
    ...terms,
    live: true,
    ...(request.writes && { writes: request.writes }),
    ...(startsWithStorage && { authState: storage }),
  };
  const session_id = request.session_id ?? (await services.startSession(sessionRequest.parse(starting), { opensTab }));
  try {
    const step = stepFrom("observe", { ...request, maxElements: 0 });
    const { product, problems, warnings, httpStatusCode } = await browseOnce(
      { ...request, session_id, bindsSession: true, ...(startsWithStorage && { authState: { cookies } }) },
      step,
      ["observation"],
      services,
    );
    const { url, title, outline, truncated } = product.observation;
    return {
      session_id,
      url,
      title,
      outline,
      truncated,
      httpStatusCode,
      problems,
      warnings,
      duration_ms: Date.now() - startedAt,
    };
  } catch (error) {
    // The caller never learns its id, so it could not end it.
    if (!request.session_id) await services.endSession(session_id);
    throw error;
  }
}
