// Keeps what was typed into a secret field out of the state that a session stores.
import type { SavedState } from "../contract/resources/saved-state.ts";
import { decodePercents } from "./decode.ts";
import { secretFinder } from "./find.ts";
import type { Secrets } from "./gather.ts";

/** The password "admin" is also a user's name, a cookie's value and a part of an address. */
const isDistinctive = (secret: string): boolean => secret.length >= 8 && /\P{L}/u.test(secret);

/** As the name of an entry or of a field in it, it tells that even a plain word is the password. */
const NAMES_A_PASSWORD = /(?:pass(?:word|wd|phrase)?|pwd?)\\*"(?::|,"value")/i;

/**
 * A form that is sent by GET puts its fields in the address. A page that `staysOpen` has its own cookies and storage, so
 * the copy for its loss also goes without the entries in which the site put a secret.
 */
export function withoutTypedSecrets(state: SavedState, typed: Secrets, staysOpen: boolean): SavedState {
  if (typed.length === 0) return state;
  const find = secretFinder(typed.filter(isDistinctive));
  const findAny = secretFinder(typed);
  const isClean = (value: unknown) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return (NAMES_A_PASSWORD.test(text) ? findAny : find)(text).length === 0;
  };
  const url = state.url && cleanAddress(state.url, typed, isClean);
  if (!staysOpen) return { ...state, url };
  const clean = (storage: SavedState["localStorage"]) =>
    storage.map((each) => ({ ...each, items: each.items.filter(isClean) }));
  return {
    ...state,
    url,
    cookies: state.cookies.filter(isClean),
    localStorage: clean(state.localStorage),
    sessionStorage: clean(state.sessionStorage),
    indexedDB: state.indexedDB?.map((each) => ({ ...each, databases: each.databases.filter(isClean) })),
  };
}

function cleanAddress(address: string, typed: Secrets, isClean: (text: string) => boolean): string {
  const url = new URL(address);
  const isKept = (parameter: string) => {
    const value = decodePercents(parameter.slice(parameter.indexOf("=") + 1).replaceAll("+", " "));
    return !typed.includes(value.trim()) && isClean(parameter);
  };
  url.search = url.search.slice(1).split("&").filter(isKept).join("&");
  if (!url.hash.split(/[?&]/).every(isKept)) url.hash = "";
  if (!isClean(url.pathname)) url.pathname = "/";
  return url.href;
}
