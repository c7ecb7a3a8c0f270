// The corpus is model-labelled: each label was written from the contract, before its scenario first ran.
import type { Judgement } from "../../../lib/contract/browsing/verify.ts";
import { components } from "./libraries/components.ts";
import { libraryApps } from "./libraries/library-apps.ts";
import { todoApps } from "./libraries/todo-apps.ts";
import { checks } from "./mechanisms/checks.ts";
import { expectations } from "./mechanisms/expectations.ts";
import { flows } from "./mechanisms/flows.ts";
import { knownLimits } from "./mechanisms/known-limits.ts";
import { layers } from "./mechanisms/layers.ts";
import { logins } from "./mechanisms/logins.ts";
import { lookalikes } from "./mechanisms/lookalikes.ts";
import { messages } from "./mechanisms/messages.ts";
import { moments } from "./mechanisms/moments.ts";
import { navigation } from "./mechanisms/navigation.ts";
import { network } from "./mechanisms/network.ts";
import { noise } from "./mechanisms/noise.ts";
import { phrasings } from "./mechanisms/phrasings.ts";
import { routes } from "./mechanisms/routes.ts";
import { servers } from "./mechanisms/servers.ts";
import { sight } from "./mechanisms/sight.ts";
import { timing } from "./mechanisms/timing.ts";
import { widgets } from "./mechanisms/widgets.ts";
import { wording } from "./mechanisms/wording.ts";
import type { Scenario } from "./scenario.ts";
import { accounts } from "./sites/accounts.ts";
import { agencies } from "./sites/agencies.ts";
import { backoffices } from "./sites/backoffices.ts";
import { banks } from "./sites/banks.ts";
import { clubs } from "./sites/clubs.ts";
import { communities } from "./sites/communities.ts";
import { consoles } from "./sites/consoles.ts";
import { deliveries } from "./sites/deliveries.ts";
import { errands } from "./sites/errands.ts";
import { everyday } from "./sites/everyday.ts";
import { homes } from "./sites/homes.ts";
import { markets } from "./sites/markets.ts";
import { offices } from "./sites/offices.ts";
import { planners } from "./sites/planners.ts";
import { publishers } from "./sites/publishers.ts";
import { schools } from "./sites/schools.ts";
import { shops } from "./sites/shops.ts";
import { studios } from "./sites/studios.ts";
import { travel } from "./sites/travel.ts";
import { workplaces } from "./sites/workplaces.ts";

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
