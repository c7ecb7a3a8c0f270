import { z } from "zod";
import { imageReference, warning } from "../values.ts";

export const IMAGE_ID = /^img_[\da-z]{1,60}$/;
export const FILE_ID = /^file_[\da-z]{1,60}$/;

export const uploadedImage = imageReference.extend({ warnings: z.array(warning) });
export const pinState = imageReference.extend({ pinned: z.boolean() });
export const pinList = z.object({ pinned: z.array(z.string()).describe("Image ids.") });
