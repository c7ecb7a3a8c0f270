import { z } from "zod";
import { standingProblems } from "../diagnosis/problems.ts";
import { sessionRequest } from "../resources/sessions.ts";
import { answerFields } from "../values.ts";
import { observation, observeFields } from "./observe.ts";
import { checkSource, pageFields } from "./page-options.ts";

const { maxTokens, query, within } = observeFields;

/** A live session and its first `/observe`, in one call. */
export const openRequest = z
  .object({
    ...sessionRequest.omit({ live: true }).shape,
    ...pageFields,
    session_id: pageFields.session_id.describe("Use this session instead of starting one."),
    maxTokens,
    query,
    within,
  })
  .superRefine((request, context) => {
    if (request.cdpUrl === undefined) checkSource(request, context);
  });
export type OpenRequest = z.output<typeof openRequest>;

export const openAnswer = observation.pick({ url: true, title: true, outline: true, truncated: true }).extend({
  session_id: z.string(),
  httpStatusCode: z.number().optional(),
  problems: standingProblems,
  ...answerFields,
});
export type OpenAnswer = z.infer<typeof openAnswer>;
