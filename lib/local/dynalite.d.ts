declare module "dynalite" {
  import type { Server } from "node:http";

  export default function dynalite(options: { path: string; createTableMs: number }): Server;
}

declare module "dynalite/db/index.js" {
  type Write = (...argumentsThenCallback: unknown[]) => void;

  export interface Store {
    db: { open(): Promise<void>; put: Write; del: Write; batch: Write };
    lifecycleManager: { gracefulClose(): Promise<void> };
  }

  const stores: { create(options: object): Store };
  export default stores;
}
