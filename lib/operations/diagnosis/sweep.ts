import type { LayoutFault } from "../../contract/diagnosis/layout.ts";
import { SWEEP_WIDTHS, type SweepAnswer, type SweepRequest, type SweptPage } from "../../contract/diagnosis/sweep.ts";
import { invalidRequest } from "../../contract/errors.ts";
import type { Examined } from "../../contract/workers/sweep-task.ts";
import { secretsInAddresses } from "../../secrets/gather.ts";
import { hideSecrets } from "../../secrets/hide.ts";
import type { SweepStore } from "../../storage/sweeps.ts";
import { summarizeSweep } from "../../text/sweep-lines.ts";
import { browse } from "../browse.ts";
import type { Services } from "../services.ts";

/** The request with the pages that `since` stands for. Its cost hangs on them, so this comes before it is counted. */
export async function withPages(request: SweepRequest, sweeps: SweepStore): Promise<SweepRequest> {
  if (request.since === undefined) return request;
  const { pages } = await sweeps.read(request.since);
  const { urls = [...new Set(pages.map(({ url }) => url))] } = request;
  if (urls.some((url) => url.includes("[hidden]")))
    throw invalidRequest([{ path: "urls", message: "must be given again, as the earlier ones held a secret" }]);
  return { ...request, urls, widths: request.widths ?? [...new Set(pages.map(({ width }) => width))] };
}

export async function sweep(request: SweepRequest, services: Services): Promise<SweepAnswer> {
  const startedAt = Date.now();
  const { urls = [], widths = SWEEP_WIDTHS, since, accessibility } = request;
  const { sweeps } = services;
  const [earlier, snapshots] = since ? await Promise.all([sweeps.read(since), sweeps.readSnapshots(since)]) : [];
  const asStored = (url: string) => hideSecrets(url, [...(request.secrets ?? []), ...secretsInAddresses(url)]);
  const planned = urls.flatMap((url) =>
    widths.map((width) => {
      const place = earlier?.pages.findIndex((page) => asStored(url) === page.url && page.width === width) ?? -1;
      return { url, width, was: earlier?.pages[place], snapshot: snapshots?.[place] ?? undefined };
    }),
  );
  const targets = planned.map(({ url, width, snapshot }) => ({ url, width, earlier: snapshot }));
  const { swept = [], warnings } = await browse(request, { steps: [], sweep: { targets, accessibility } }, services);

  const pages = planned.map(({ url, width, was }, index): SweptPage => {
    const { problems = [], layout = [], image, changes } = swept[index] ?? {};
    const isNewProblem = ({ message }: Examined["problems"][number]) =>
      was && !was.problems.some((each) => withoutNumbers(each.message) === withoutNumbers(message));
    return {
      url: asStored(url),
      width,
      image: image && services.images.reference(image),
      problems: problems.map((problem) => ({ ...problem, new: isNewProblem(problem) || undefined })),
      layout: layout.map((fault) => ({ ...fault, new: (was && !was.layout.some(isSame(fault))) || undefined })),
      changed: changes && changes.length > 0,
      changes,
    };
  });
  const findings = { summary: summarizeSweep(pages, since !== undefined), pages, warnings };
  const secrets = services.secrets();
  const saved = await sweeps.save(
    hideSecrets(findings, [...secrets, ...secretsInAddresses(findings)]),
    swept.map(({ snapshot }) => snapshot ?? null),
  );
  return { ...saved, ...findings, duration_ms: Date.now() - startedAt };
}

/** An edit above an error moves its line. */
const withoutNumbers = (message: string): string => message.replace(/:\d+:\d+/g, "");

/** An edit elsewhere can change an element's selector, and leave its fault as it was. */
const isSame = (one: LayoutFault) => (other: LayoutFault) =>
  one.kind === other.kind &&
  (one.kind !== "accessibility" || one.detail.split(").")[0] === other.detail.split(").")[0]) &&
  (one.selector === other.selector || (one.text !== undefined && one.text === other.text));
