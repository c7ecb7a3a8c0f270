import { createHmac, timingSafeEqual } from "node:crypto";
import { KEPT_FOR_SEC } from "../contract/limits.ts";
import { FILE_ID, IMAGE_ID } from "../contract/resources/images.ts";
import type { ImageReference } from "../contract/values.ts";
import { expiresIn, FORMAT_VERSION } from "./layout.ts";

const LIFE_SEC = { images: KEPT_FOR_SEC.imageLink, files: KEPT_FOR_SEC.imageLink, reports: KEPT_FOR_SEC.reportLink };
export type LinkKind = keyof typeof LIFE_SEC;

export interface Linked {
  accountId: string;
  id: string;
  expiresAt: number;
}

/** The service's own signed links. S3's presigned ones would die with the role's credentials. */
export interface Links {
  /** The public address, without a trailing slash. */
  base: string;
  sign(kind: LinkKind, accountId: string, id: string): string;
  /** What a link, or its last segment, stands for, if it was signed here. It may have expired. */
  read(kind: LinkKind, link: string): Linked | undefined;
}

/** The first key signs and any of them verifies, so a key can be replaced without breaking links. */
export function createLinks(base: string, keys: readonly [string, ...string[]]): Links {
  const signed = (key: string, kind: LinkKind, claim: string) =>
    `${claim}.${createHmac("sha256", key).update(`${kind}/${claim}`).digest().toString("base64url", 0, 18)}`;
  return {
    base,
    sign(kind, accountId, id) {
      const claim = [FORMAT_VERSION, accountId, id, expiresIn(LIFE_SEC[kind])].join(".");
      return `${base}/${kind}/${signed(keys[0], kind, claim)}`;
    },
    read(kind, link) {
      const token = link.slice(link.lastIndexOf("/") + 1);
      const [version, accountId = "", id = "", expiresAt] = token.split(".", 4);
      const claim = [version, accountId, id, expiresAt].join(".");
      if (!keys.some((key) => sameText(signed(key, kind, claim), token))) return undefined;
      return { accountId, id, expiresAt: Number(expiresAt) };
    },
  };
}

function sameText(a: string, b: string): boolean {
  return Buffer.byteLength(a) === Buffer.byteLength(b) && timingSafeEqual(Buffer.from(a), Buffer.from(b));
}

export function referenceTo(
  links: Links,
  accountId: string,
  { id, width, height }: Omit<ImageReference, "url">,
): ImageReference {
  return { id, url: links.sign("images", accountId, id), width, height };
}

/** Parses a stored answer. It outlives its links to images and files, so those past their best are signed again. */
export function parseWithFreshLinks<Answer>(json: string, links: Links, accountId: string): Answer {
  return JSON.parse(json, (_, value) => {
    const { id, url } = value ?? {};
    if (typeof id !== "string" || typeof url !== "string" || !url.includes(id)) return value;
    const kind = IMAGE_ID.test(id) ? "images" : FILE_ID.test(id) ? "files" : undefined;
    if (!kind) return value;
    const expiresAt = url.startsWith(`${links.base}/`) ? (links.read(kind, url)?.expiresAt ?? 0) : 0;
    return expiresAt > expiresIn(LIFE_SEC[kind] - 300) ? value : { ...value, url: links.sign(kind, accountId, id) };
  });
}
