import type { ContentBlock } from "@modelcontextprotocol/server";
import { LIMITS } from "../contract/limits.ts";
import type { Box } from "../contract/values.ts";
import type { Picture } from "./brief.ts";

export type View = (id: string, region?: Box) => Promise<{ data: string; contentType: string }>;

const MOST_VIEWS = 4;
/** In base64. Several of these stay well inside what MCP clients take in one result. */
const INLINE_LENGTH = 1_000_000;

/** Pictures as image content, none larger than a model reads, each after a line that names it. */
export async function showPictures(pictures: Picture[], view: View): Promise<ContentBlock[]> {
  const parts = pictures.flatMap((picture) => slicesOf(picture).map((region) => ({ ...picture, region })));
  const shown = parts.slice(0, MOST_VIEWS).map(async ({ label, image, inline, region }): Promise<ContentBlock[]> => {
    const fits = Math.max(image.width, image.height) <= LIMITS.tileSide;
    const { data, contentType } =
      fits && inline?.data && inline.data.length <= INLINE_LENGTH
        ? { data: inline.data, contentType: inline.content_type }
        : await view(image.id, region);
    const part = region ? `, y ${region.y} to ${region.y + region.height} of ${image.height}` : "";
    return [
      { type: "text", text: `${label} (${image.id}${part}):` },
      { type: "image", data, mimeType: contentType },
    ];
  });
  const more: ContentBlock = { type: "text", text: "There is more than is shown here. view_image shows any part." };
  return [...(await Promise.all(shown)).flat(), ...(parts.length > MOST_VIEWS ? [more] : [])];
}

/** A long page scaled to fit could not be read, so it is cut across. `undefined` is the whole image. */
function slicesOf({ image: { width, height }, focus = [] }: Picture): (Box | undefined)[] {
  const tall = Math.max(LIMITS.tileSide, width);
  if (height <= 1.75 * tall) return [undefined];
  const slices = Array.from({ length: Math.ceil(height / tall) }, (_, index) => {
    return { x: 0, y: index * tall, width, height: Math.min(tall, height - index * tall) };
  });
  const touched = slices.filter(({ y }) => focus.some((box) => box.y < y + tall && box.y + box.height > y));
  return touched.length > 0 ? touched : slices;
}
