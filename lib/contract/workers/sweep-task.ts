import type { z } from "zod";
import { type Snapshot, snapshot } from "../diagnosis/layout.ts";
import { sweptPage } from "../diagnosis/sweep.ts";
import { storedImage } from "./work.ts";

export interface SweepTarget {
  url: string;
  width: number;
  /** The same page in the sweep to compare with. */
  earlier?: Snapshot;
}

export interface Sweep {
  /** One URL's widths follow each other. */
  targets: SweepTarget[];
  accessibility?: boolean;
}

/** One page at one width. One that did not load has only its problems. */
export const examined = sweptPage
  .pick({ problems: true, layout: true, changes: true })
  .extend({ image: storedImage.optional(), snapshot: snapshot.optional() });
export type Examined = z.infer<typeof examined>;
