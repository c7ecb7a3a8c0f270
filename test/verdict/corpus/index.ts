// The corpus is model-labelled: each label was written from the contract, before its scenario first ran.
import type { Judgement } from "../../../lib/contract/verify.ts";
import { accounts } from "./accounts.ts";
import { agencies } from "./agencies.ts";
import { backoffices } from "./backoffices.ts";
import { banks } from "./banks.ts";
import { checks } from "./checks.ts";
import { clubs } from "./clubs.ts";
import { communities } from "./communities.ts";
import { components } from "./components.ts";
import { consoles } from "./consoles.ts";
import { deliveries } from "./deliveries.ts";
import { errands } from "./errands.ts";
import { everyday } from "./everyday.ts";
import { expectations } from "./expectations.ts";
import { flows } from "./flows.ts";
import { homes } from "./homes.ts";
import { knownLimits } from "./known-limits.ts";
import { layers } from "./layers.ts";
import { libraryApps } from "./library-apps.ts";
import { logins } from "./logins.ts";
import { lookalikes } from "./lookalikes.ts";
import { markets } from "./markets.ts";
import { messages } from "./messages.ts";
import { moments } from "./moments.ts";
import { navigation } from "./navigation.ts";
import { network } from "./network.ts";
import { noise } from "./noise.ts";
import { offices } from "./offices.ts";
import { phrasings } from "./phrasings.ts";
import { planners } from "./planners.ts";
import { publishers } from "./publishers.ts";
import { routes } from "./routes.ts";
import type { Scenario } from "./scenario.ts";
import { schools } from "./schools.ts";
import { servers } from "./servers.ts";
import { shops } from "./shops.ts";
import { sight } from "./sight.ts";
import { studios } from "./studios.ts";
import { timing } from "./timing.ts";
import { todoApps } from "./todo-apps.ts";
import { travel } from "./travel.ts";
import { widgets } from "./widgets.ts";
import { wording } from "./wording.ts";
import { workplaces } from "./workplaces.ts";

const themes: Record<string, Scenario[]> = {
  sight,
  wording,
  network,
  noise,
  messages,
  navigation,
  expectations,
  timing,
  everyday,
  errands,
  servers,
  widgets,
  phrasings,
  flows,
  shops,
  accounts,
  offices,
  communities,
  layers,
  moments,
  routes,
  checks,
  travel,
  consoles,
  schools,
  studios,
  banks,
  backoffices,
  logins,
  components,
  agencies,
  workplaces,
  publishers,
  deliveries,
  markets,
  homes,
  clubs,
  planners,
  lookalikes,
  todoApps,
  libraryApps,
  knownLimits,
};

export const corpus = Object.entries(themes).flatMap(([theme, scenarios]) =>
  scenarios.map((scenario) => ({ ...scenario, theme, id: `${theme}: ${scenario.name}` })),
);

/** The body of a scenario's call to /verify. */
export function requestFor(scenario: Scenario, url: string): object {
  const { setup, steps, expect, mask, dialogs, viewportDevice, timeoutSec } = scenario;
  return { url, setup, steps, expect, mask, dialogs, viewportDevice, timeoutSec };
}

/** Each way in which an answer departs from its scenario's label. */
export function departures(label: Scenario, { verdict, next, problems, checks: [check] }: Judgement): string[] {
  const codes = problems.map(({ code }) => code);
  return [
    !label.verdicts.includes(verdict) && `the verdict is ${verdict}, not ${label.verdicts.join(" or ")}`,
    label.problem && !codes.includes(label.problem) && `${label.problem} is not among [${codes}]`,
    label.next && label.next !== next && `next is ${next}`,
    label.transient && !check?.transient && "the check is not transient",
    label.heldBefore && !check?.heldBefore && "the check did not hold before",
  ].filter((departure) => typeof departure === "string");
}
