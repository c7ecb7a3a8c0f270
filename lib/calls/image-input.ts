import { stillOpens } from "../accounts/accounts.ts";
import type { Deadline } from "../contract/deadline.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { isHttpUrl, withScheme } from "../contract/values.ts";
import type { ImageSource } from "../contract/workers/work.ts";
import { guardedFetch } from "../egress/fetch.ts";
import type { Invoker } from "../invocation/invoker.ts";
import { imageNotFound, locateImage } from "../storage/images.ts";
import { objectKey } from "../storage/layout.ts";
import type { Caller, Runtime } from "./runtime.ts";

/** Two of these still fit in one invocation. */
const INLINE_BYTES = 2 * 1024 * 1024;
const BASE64 = /^[\w+/-]+={0,2}$/;
/** A host and a path. `shot.png` and `out/shot.png` are the caller's files, which nobody here can read. */
const URL_WITHOUT_SCHEME = /^(?:localhost|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:))(?::\d+)?\//;

/** Reads the image references of one call: ids, this service's own links, data URIs, base64 and URLs. */
export function imageResolver(
  { table, bucket, guard }: Runtime,
  { account, links }: Caller,
  invoker: Invoker,
  deadline: Deadline,
): (reference: string, field: string) => Promise<ImageSource> {
  let fetchedBytes = 0;

  async function stored(accountId: string, id: string, field: string): Promise<ImageSource> {
    const key = invoker.madeImage(id)
      ? objectKey("images", accountId, id)
      : await locateImage(bucket, accountId, id, field);
    return { url: await bucket.presign(key) };
  }

  async function fetched(url: string, field: string): Promise<ImageSource> {
    const limits = { maxRedirects: 5, maxBytes: LIMITS.fetchedBytes - fetchedBytes, signal: deadline.signal };
    const { status, body } = await guardedFetch(guard.forCall([url]), url, limits).catch((error) => {
      throw error instanceof ApiError ? new ApiError(error.code, `${field}: ${error.message}`, error.details) : error;
    });
    if (status < 200 || status > 299) throw notAnImage(field, `the URL answered ${status}`);
    fetchedBytes += body.length;
    if (fetchedBytes > LIMITS.fetchedBytes)
      throw new ApiError("too_large", `${field}: a call can fetch 100 MB in all.`);
    if (body.length <= INLINE_BYTES) return { data: body.toString("base64") };
    return { url: await invoker.stage({ body, contentType: "application/octet-stream" }) };
  }

  return async (reference, field) => {
    if (/^img_\w{1,60}$/.test(reference)) return stored(account.id, reference, field);
    const url = URL_WITHOUT_SCHEME.test(reference) ? withScheme(reference) : reference;
    if (!/^https?:/i.test(url) || !isHttpUrl(url)) return { data: base64Of(reference, field) };
    const linked = links.read("images", url);
    if (!linked) return fetched(url, field);
    if (linked.accountId !== account.id && !(await stillOpens(table, linked))) throw imageNotFound(field);
    return stored(linked.accountId, linked.id, field);
  };
}

function base64Of(reference: string, field: string): string {
  const data = reference.replace(/^data:[^,]{0,200};base64,/i, "").replace(/\s+/g, "");
  if (BASE64.test(data)) return data;
  const hint = "To use a file, send its bytes to POST /images and give the id.";
  throw notAnImage(field, "is not an image id, a base64 data URI, base64 or an http(s) URL", hint);
}

function notAnImage(path: string, message: string, hint?: string): ApiError {
  return new ApiError("invalid_image", `${path}: ${message}.`, { issues: [{ path, message }], hint });
}
