import type { EncodedImage, StoredImage, Workspace } from "../../contract/workers/work.ts";

/** Stores an image, and returns its bytes too, since the caller would only fetch them again. */
export function keepInline(workspace: Workspace, image: EncodedImage): StoredImage {
  return { ...workspace.putImage(image), data: image.bytes.toString("base64") };
}
