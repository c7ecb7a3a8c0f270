import type { ActAnswer, ActRequest } from "../contract/browsing/act.ts";
import type { Services } from "./services.ts";
import { browseToVerify, judgePage } from "./verify.ts";

export async function act(request: ActRequest, services: Services): Promise<ActAnswer> {
  const startedAt = Date.now();
  // Where nothing is expected there is nothing to pass, and the outcome is the answer.
  const wantsNoVerdict = request.expect.length === 0 && !request.recheck;
  const asked = { ...request, observe: true, wantsNoVerdict };
  const browsed = await browseToVerify(asked, services, !request.images);
  const { changes: _, outline = "", ...answer } = await judgePage(asked, browsed, startedAt, services);
  const url = browsed.gathered?.evidence.after.url ?? "";
  return { ...answer, url, outline, ...(wantsNoVerdict && { verdict: undefined, next: undefined }) };
}
