// Opts out of the consent managers that autoconsent knows. Large, so it is only sent to a frame that shows a banner.
import library, { type RuleBundle } from "@duckduckgo/autoconsent";
import { CONSENT } from "../names.ts";

/** A rule's question for the page's own world, which only Node can reach; or the end. */
export type Turn = { id: string; code: string } | { answered: boolean };

// Its types describe its CommonJS build, and the bundler takes the other.
const AutoConsent = library as unknown as typeof library.default;

const DETECTS_WITHIN_MS = 700;
const SILENT = {
  lifecycle: false,
  rulesteps: false,
  detectionsteps: false,
  evals: false,
  errors: false,
  messages: false,
  waits: false,
};

const turns = new TransformStream<Turn, Turn>();
const [writer, reader] = [turns.writable.getWriter(), turns.readable.getReader()];
const after = (ms: number) => new Promise<undefined>((resolve) => setTimeout(resolve, ms));

// Not enabled, since its own loop would go on looking, and clicking, for many seconds.
const manager = new AutoConsent(
  async (message) => {
    if (message.type === "eval") await writer.write({ id: message.id, code: message.code });
  },
  { enabled: false, logs: SILENT },
);

async function optOut(): Promise<boolean> {
  const present = (await manager.findCmp(0)).filter(({ isCosmetic }) => !isCosmetic);
  const showing = await Promise.all(
    present.map((rule) => Promise.race([rule.detectPopup(), after(DETECTS_WITHIN_MS)])),
  );
  return (await present.find((_, index) => showing[index])?.optOut()) ?? false;
}

async function run(rules: RuleBundle, withinMs: number): Promise<void> {
  manager.parseDeclarativeRules(rules);
  // A rule that breaks on this page has not answered, and the fallback takes over.
  const answered = await Promise.race([optOut().catch(() => false), after(withinMs)]);
  // A rule that is still waiting for its button must not press it in the middle of a step.
  manager.domActions.click = manager.domActions.clickElement = async () => false;
  await writer.write({ answered: answered === true });
}

const next = async (): Promise<Turn | undefined> => (await reader.read()).value;

Reflect.set(globalThis, CONSENT, {
  begin(rules: RuleBundle, withinMs: number) {
    void run(rules, withinMs);
    return next();
  },
  async reply(id: string, result: boolean) {
    await manager.receiveMessageCallback({ type: "evalResp", id, result });
    return next();
  },
});
