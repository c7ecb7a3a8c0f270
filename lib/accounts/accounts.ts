import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { ApiError } from "../contract/errors.ts";
import type { KeyDescription, KeyRequest, OwnKeyRequest } from "../contract/resources/accounts.ts";
import { PLANS, type Plan, type PlanName } from "../contract/resources/plans.ts";
import { randomHex } from "../storage/ids.ts";
import { expiresIn } from "../storage/layout.ts";
import type { Linked } from "../storage/links.ts";
import { EXISTS, type ItemKey, type Table } from "../storage/table.ts";

/** A key names its account, so checking one is a single read, and rotating one a single write. */
export interface Account {
  id: string;
  name?: string;
  plan: PlanName;
  /** Calls a month, where it is not the plan's. */
  limit?: number;
  webhookSecret: string;
  createdAt: string;
  liveSessions?: boolean;
  /** The operator's key is a setting, and has none. */
  keyHash?: string;
}

export const OPERATOR_ID = "operator";
const PARTITION = "accounts";
const PAGE_SIZE = 500;

const itemOf = (id: string): ItemKey => ({ pk: PARTITION, sk: id });
/** Keys are long and random, so a slow hash would add nothing. */
const hashOf = (key: string): string => createHash("sha256").update(key).digest("hex");
const matches = (key: string, hash: string): boolean => timingSafeEqual(Buffer.from(hashOf(key)), Buffer.from(hash));
const newKey = (id: string): string => `aik_${id.replace("acct_", "")}${randomHex(20)}`;
const newWebhookSecret = (): string => `whsec_${randomBytes(24).toString("base64")}`;
const isIssued = (id: string): boolean => /^acct_[\da-f]{16}$/.test(id);
const noSuchKey = () => new ApiError("not_found", "There is no such key.", { hint: "GET /keys lists their ids." });

export const newAccountId = (): string => `acct_${randomHex(8)}`;

export function planOf({ plan, limit }: Account): Plan {
  return { ...PLANS[plan], callsPerMonth: limit ?? PLANS[plan].callsPerMonth };
}

export function describeKey(account: Account): KeyDescription {
  const { id, name, plan, createdAt, liveSessions } = account;
  return { id, name, plan, limit: planOf(account).callsPerMonth, createdAt, liveSessions };
}

export const findAccount = (table: Table, id: string): Promise<Account | undefined> => table.get<Account>(itemOf(id));

/** A signed link ends at its time, or with the account that it belongs to. */
export async function stillOpens(table: Table, { accountId, expiresAt }: Linked): Promise<boolean> {
  return expiresAt > expiresIn(0) && (await findAccount(table, accountId)) !== undefined;
}

/** Nothing is cached but the operator's account: a revoked key stops working at once. */
export function keyChecker(table: Table, operatorKey: () => Promise<string>): (key: string) => Promise<Account> {
  let operator: Account | undefined;
  return async (key) => {
    if (matches(key, hashOf(await operatorKey()))) {
      operator ??= await ensureOperator(table);
      return operator;
    }
    const named = /^aik_([\da-f]{16})[\da-f]{40}$/.exec(key)?.[1];
    const account = named === undefined ? undefined : await findAccount(table, `acct_${named}`);
    if (account?.keyHash && matches(key, account.keyHash)) return account;
    const hint = "It may have been rotated or revoked. POST /api/v1/keys gives a new one where sign-up is open.";
    throw new ApiError("invalid_key", "This key is not valid.", { hint });
  };
}

async function ensureOperator(table: Table): Promise<Account> {
  const values = {
    id: OPERATOR_ID,
    plan: "local",
    webhookSecret: newWebhookSecret(),
    createdAt: new Date().toISOString(),
  };
  const set = Object.keys(values).map((name) => `#${name} = if_not_exists(#${name}, :${name})`);
  return (await table.update<Account>(itemOf(OPERATOR_ID), { set, values })) as Account;
}

export async function createAccount(
  table: Table,
  { name, plan = "free", limit }: KeyRequest,
  id = newAccountId(),
): Promise<{ account: Account; key: string }> {
  const key = newKey(id);
  const createdAt = new Date().toISOString();
  const account = { id, name, plan, limit, createdAt, webhookSecret: newWebhookSecret(), keyHash: hashOf(key) };
  await table.put(itemOf(id), account);
  return { account, key };
}

export async function rotateKey(table: Table, account: Account): Promise<string> {
  const key = newKey(account.id);
  const rotated = await table.update(itemOf(account.id), {
    set: ["#keyHash = :next"],
    when: "#keyHash IN (:current, :next)",
    values: { current: account.keyHash, next: hashOf(key) },
  });
  if (!rotated) throw new ApiError("invalid_key", "Another call has just rotated or revoked this key.");
  return key;
}

/** A new plan brings its own limit, unless one is given with it. */
export async function changeAccount(table: Table, id: string, change: KeyRequest): Promise<Account> {
  if (!isIssued(id)) throw noSuchKey();
  const changed = await table.update<Account>(itemOf(id), {
    set: Object.keys(change).map((name) => `#${name} = :${name}`),
    remove: change.plan && change.limit === undefined ? ["#limit"] : [],
    when: EXISTS,
    values: change,
  });
  if (!changed) throw noSuchKey();
  return changed;
}

export async function changeDefaults(table: Table, id: string, change: OwnKeyRequest): Promise<Account> {
  const set = Object.keys(change).map((name) => `#${name} = :${name}`);
  const changed = await table.update<Account>(itemOf(id), { set, when: EXISTS, values: change });
  if (!changed) throw noSuchKey();
  return changed;
}

/** The operator's account is cached, and its defaults may have changed since. */
export const withLatestDefaults = async (table: Table, account: Account): Promise<Account> =>
  account.id === OPERATOR_ID ? ((await findAccount(table, account.id)) ?? account) : account;

export async function requireIssuedAccount(table: Table, id: string): Promise<Account> {
  const account = isIssued(id) ? await findAccount(table, id) : undefined;
  if (!account) throw noSuchKey();
  return account;
}

export async function deleteAccount(table: Table, id: string): Promise<void> {
  await table.delete(itemOf(id));
}

export async function listAccounts(table: Table, cursor?: string): Promise<{ items: Account[]; last?: string }> {
  const after = cursor && (isIssued(cursor) ? cursor : `acct_${cursor}`);
  return table.list<Account>(PARTITION, { prefix: "acct_", after, limit: PAGE_SIZE });
}
