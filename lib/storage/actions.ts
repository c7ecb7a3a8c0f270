// What each call of a session did, one object for each. They outlast the session, as its reports do.
import { ApiError } from "../contract/errors.ts";
import type { RecordedAction } from "../contract/resources/checks.ts";
import type { Bucket } from "./bucket.ts";
import { sortableId } from "./ids.ts";
import { objectKey } from "./layout.ts";

const MOST_ACTIONS = 500;
const READ_AT_ONCE = 25;

/** An action that has a report goes by that report's id, which sorts by time, and is deleted with it. */
export const actionKey = (accountId: string, sessionId: string, reportId?: string): string =>
  objectKey("actions", accountId, `${sessionId}/${reportId?.replace("rep_", "") ?? sortableId()}`);

export async function readActions(bucket: Bucket, accountId: string, sessionId: string): Promise<RecordedAction[]> {
  const keys = /^ses_\w+$/.test(sessionId)
    ? (await bucket.list(objectKey("actions", accountId, `${sessionId}/`))).sort()
    : [];
  if (keys.length > MOST_ACTIONS) throw new ApiError("too_large", `A check is made of ${MOST_ACTIONS} calls at most.`);
  const texts: (string | undefined)[] = [];
  while (texts.length < keys.length)
    texts.push(...(await Promise.all(keys.slice(texts.length, texts.length + READ_AT_ONCE).map(bucket.getText))));
  return texts.flatMap((text) => (text === undefined ? [] : JSON.parse(text)));
}
