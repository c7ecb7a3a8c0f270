import { z } from "zod";
import type { Deadline } from "../deadline.ts";

/** How an image reaches `browser` or `vision`, which cannot read the bucket: inline, or by a presigned GET. */
export type ImageSource = { data: string } | { url: string };

export interface EncodedImage {
  bytes: Buffer;
  contentType: string;
  width: number;
  height: number;
}

export const storedImage = z.object({
  id: z.string(),
  contentType: z.string().regex(/^image\/(?:png|jpeg|webp|gif|tiff|avif)$/),
  width: z.int(),
  height: z.int(),
  sizeBytes: z.int(),
  /** The bytes in base64, where the caller would only fetch them again. */
  data: z.string().optional(),
});
export type StoredImage = z.infer<typeof storedImage>;

export interface Progress {
  done: number;
  total: number;
}

/** All that `browser` and `vision` are given besides their task. They can add objects, and nothing else. */
export interface Workspace {
  deadline: Deadline;
  read(source: ImageSource): Promise<Buffer>;
  /** Answers at once. The write goes on meanwhile, and the invocation does not end, or succeed, without it. */
  putImage(image: EncodedImage): StoredImage;
  /** The same for a file that a page downloaded. Answers with its id. */
  putFile(name: string, bytes: Buffer): string;
  /** Does nothing unless the call is a job. */
  putProgress(progress: Progress): void;
}

export type Work<Task, Result> = (task: Task, workspace: Workspace) => Promise<Result>;
