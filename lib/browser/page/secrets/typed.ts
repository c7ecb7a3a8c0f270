// What a page's secret fields have held, whoever typed it. It stays in memory, with the page that could show it.
import { SECRET, WORLD } from "../../../injected/names.ts";
import { type Secrets, SHORTEST_PASSWORD } from "../../../secrets/gather.ts";
import type { Session } from "../../cdp/session.ts";

export interface TypedSecrets {
  add(value: string): void;
  list(): Secrets;
  /** Listens to the fields of a tab, or of a frame in another process. */
  follow(session: Session): Promise<unknown>;
}

const MOST_SECRETS = 500;
const LONGEST_SECRET = 20_000;

export function keepTypedSecrets(): TypedSecrets {
  /** Oldest first. One with a `field` may still be growing. */
  let held: { value: string; field?: string }[] = [];

  function add(value: string, field?: string): void {
    const last = field === undefined ? undefined : held.findLast((each) => each.field === field);
    if (held.some((each) => each.value === value) || last?.value.startsWith(value)) return;
    // Each key makes the value longer, and its first three letters are no secret.
    const rest = held.filter((each) => each !== last || !value.startsWith(each.value));
    held = [...rest, { value, field }].slice(-MOST_SECRETS);
  }

  return {
    add,
    list: () => held.map(({ value }) => value.trim()).filter(({ length }) => length >= SHORTEST_PASSWORD),
    follow(session) {
      session.on("Runtime.bindingCalled", ({ name, payload }) => {
        if (name !== SECRET) return;
        const [field, value]: [string, string] = JSON.parse(payload);
        add(value.slice(0, LONGEST_SECRET), field);
      });
      return session.send("Runtime.addBinding", { name: SECRET, executionContextName: WORLD });
    },
  };
}
