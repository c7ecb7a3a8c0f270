import { screenFields } from "../../contract/browsing/page-options.ts";
import { persistentOptions } from "../../contract/resources/saved-state.ts";
import type { BrowserTask } from "../../contract/workers/browser-task.ts";
import { targetOf } from "../tasks/prepare.ts";

/** A page keeps its screen, its headers and the like until a call gives them again. `here` is its current URL, if it keeps the page. */
export function withPersistentOptions(task: BrowserTask, here?: string): BrowserTask {
  const { state, page } = task;
  if (!state) return task;
  const given = Object.fromEntries(Object.entries(page).filter(([name]) => name in screenFields));
  const screen = { ...(page.viewportDevice ? {} : state.screen), ...given };
  // Headers that were given for one origin must never follow the page to another.
  const givesHeaders = (page.headers ?? page.authorization) !== undefined;
  const headersOrigin = givesHeaders ? URL.parse(targetOf(task, here))?.origin : state.headersOrigin;
  const isElsewhere = headersOrigin !== state.headersOrigin;
  const kept = { ...state.options, ...(isElsewhere && { headers: undefined, authorization: undefined }) };
  const options = persistentOptions.parse({ ...kept, ...page });
  return { ...task, page: { ...page, ...options }, state: { ...state, screen, options, headersOrigin } };
}
