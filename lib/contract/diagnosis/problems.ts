import { z } from "zod";

export const source = z.object({ file: z.string(), line: z.number(), column: z.number() });
export type Source = z.infer<typeof source>;

/** Where in the app's own code something was thrown or logged. */
export const codePlace = z.object({
  source: source.optional().describe("Through source maps. Lines and columns count from 1."),
  stack: z.array(z.string()).optional().describe("The app's own frames, innermost first."),
});
export type CodePlace = z.infer<typeof codePlace>;

/** A problem of the page as it stands, whatever was done to it. */
export const pageProblem = z.object({ code: z.string(), message: z.string(), ...codePlace.shape });
export type PageProblem = z.infer<typeof pageProblem>;

export const standingProblems = z
  .array(pageProblem)
  .optional()
  .describe("A crash that left the page blank, or a dev server's error overlay.");

export const describeSource = ({ file, line, column }: Source): string => `${file}:${line}:${column}`;
