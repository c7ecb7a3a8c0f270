import { z } from "zod";

const keyPaths = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };

/** A key or a value that JSON cannot hold comes encoded. */
const record = z.object({
  key: z.unknown().optional(),
  keyEncoded: z.unknown().optional(),
  value: z.unknown().optional(),
  valueEncoded: z.unknown().optional(),
});

const index = z.object({
  name: z.string(),
  ...keyPaths,
  multiEntry: z.boolean().optional(),
  unique: z.boolean().optional(),
});

const store = z.object({
  name: z.string(),
  ...keyPaths,
  autoIncrement: z.boolean().optional(),
  indexes: z.array(index).optional(),
  records: z.array(record),
});

/** An IndexedDB database, as Playwright's `storageState({indexedDB: true})` writes it. */
export const database = z.object({ name: z.string(), version: z.int().min(1), stores: z.array(store) });
export type Database = z.infer<typeof database>;
