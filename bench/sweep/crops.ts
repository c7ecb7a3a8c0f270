// Saves a picture of each finding, boxed and captioned, so that it can be judged true or false.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import type { SweptPage } from "../../lib/contract/diagnosis/sweep.ts";

const [WIDTH, HEIGHT] = [480, 240];
let count = 0;

export async function saveCrops(folder: string, { url, width, image, layout }: SweptPage): Promise<void> {
  if (!image || layout.length === 0) return;
  await mkdir(folder, { recursive: true });
  const bytes = Buffer.from(await (await fetch(image.url)).arrayBuffer());
  for (const { kind, box, selector, detail } of layout) {
    const size = { width: Math.min(WIDTH, image.width), height: Math.min(HEIGHT, image.height) };
    const left = Math.max(0, Math.min(box.x - 100, image.width - size.width));
    const top = Math.max(0, Math.min(box.y - 80, image.height - size.height));
    const mark = `<svg width="${size.width}" height="${size.height}">
      <rect x="${box.x - left}" y="${box.y - top}" width="${box.width}" height="${box.height}" fill="none" stroke="red"/>
      <rect width="190" height="18" fill="yellow"/><text y="14">${++count} ${kind} ${width}</text></svg>`;
    await sharp(bytes)
      .extract({ left, top, ...size })
      .composite([{ input: Buffer.from(mark) }])
      .toFile(join(folder, `${String(count).padStart(3, "0")}.png`));
    console.log(`${count}. ${new URL(url).pathname} at ${width}: ${kind} ${selector}: ${detail}`);
  }
}
