/** No frame comes to a document that is hidden or out of view, or while a style sheet blocks rendering. */
const NO_FRAME_MS = 250;
/** On a busy machine a frame is late, and what the page does in it would be missed. */
const LATE_FRAME_MS = 1200;

/** Resolves once a frame has been drawn, and the observers that it wakes have run. */
export async function nextFrame(): Promise<void> {
  const { promise: drawn, resolve } = Promise.withResolvers<void>();
  // An observer is told with the page's own. A task that is posted from an animation frame may run before them.
  const observer = new IntersectionObserver(() => scheduler.postTask(resolve));
  observer.observe(document.documentElement ?? document.createElement("html"));
  const mayNotDraw = document.hidden || document.readyState === "loading" || window !== top;
  scheduler.postTask(resolve, { delay: mayNotDraw ? NO_FRAME_MS : LATE_FRAME_MS });
  await drawn;
  observer.disconnect();
}
