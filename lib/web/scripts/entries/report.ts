// The report's slider, and its date in the reader's own time zone.
import { byId } from "../dom.ts";

const slider = byId("slider", HTMLInputElement);
const picture = byId("comparison", SVGSVGElement);

function show(): void {
  const share = `${slider.value}%`;
  picture.querySelector("#before")?.setAttribute("width", share);
  for (const end of ["x1", "x2"]) picture.querySelector("#edge")?.setAttribute(end, share);
  slider.ariaValueText = `${share} before`;
}

function drag({ buttons, clientX }: PointerEvent): void {
  if (!buttons) return;
  const { left, width } = picture.getBoundingClientRect();
  slider.valueAsNumber = ((clientX - left) / width) * 100;
  show();
}

const ARROWS: Record<string, number> = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };

slider.addEventListener("input", show);
slider.addEventListener("keydown", (event) => {
  const by = ARROWS[event.key];
  if (!by || event.altKey || event.metaKey) return;
  event.preventDefault();
  slider.valueAsNumber += by;
  show();
});
picture.addEventListener("pointerdown", drag);
picture.addEventListener("pointermove", drag);
show();

for (const time of document.querySelectorAll("time"))
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
