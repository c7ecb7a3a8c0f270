import type { Journal } from "./journal.ts";

/** Does work of our own in the browser, and leaves nothing of it in the evidence about the caller's page. */
export async function offTheRecord<T>(journal: Journal, work: () => Promise<T>): Promise<T> {
  const { actionAt, requests, navigations, exceptions, dialogs, sightings } = journal;
  const blank = { actionAt: undefined, requests: [], navigations: [], exceptions: [], dialogs: [], sightings: [] };
  Object.assign(journal, blank);
  try {
    return await work();
  } finally {
    Object.assign(journal, { actionAt, requests, navigations, exceptions, dialogs, sightings });
  }
}
