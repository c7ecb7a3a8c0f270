/** Red, green and blue to 255; alpha to 1. */
export type Rgba = [number, number, number, number];

const parsed = new Map<string, Rgba>();
let brush: OffscreenCanvasRenderingContext2D | null;

/** Reads any computed colour, `oklch()` included, by painting it. */
export function rgba(css: string): Rgba {
  let colour = parsed.get(css);
  if (!colour) {
    const [r = 0, g = 0, b = 0, alpha = 1] = css.startsWith("rgb")
      ? (css.match(/[\d.]+/g) ?? []).map(Number)
      : paint(css);
    colour = [r, g, b, alpha];
    parsed.set(css, colour);
  }
  return colour;
}

function paint(css: string): number[] {
  brush ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!brush) return [];
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = css;
  brush.fillRect(0, 0, 1, 1);
  return [...brush.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

export function over([r, g, b, alpha]: Rgba, behind: Rgba): Rgba {
  const mix = (top: number, under: number) => top * alpha + under * (1 - alpha);
  return [mix(r, behind[0]), mix(g, behind[1]), mix(b, behind[2]), 1];
}

export const distance = (a: Rgba, b: Rgba): number =>
  Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

/** `strength` is how far from grey it must be: text needs a full colour, a background only a tint. */
export function hueName([r, g, b, alpha]: Rgba, strength: number): "red" | "green" | undefined {
  const chroma = Math.max(r, g, b) - Math.min(r, g, b);
  if (alpha < 0.05 || chroma < strength) return undefined;
  const hue = (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
  if (hue > -22 && hue < 16) return "red";
  return hue > 80 && hue < 170 ? "green" : undefined;
}
