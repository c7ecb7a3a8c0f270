// The report's date in the reader's own time zone, and its slider.
import { byId } from "../dom.ts";

const ARROWS: Record<string, number> = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };

function startSlider(slider: HTMLInputElement, picture: SVGSVGElement): void {
  function moveTo(position: number): void {
    slider.valueAsNumber = position;
    const share = `${slider.value}%`;
    picture.querySelector("#before")?.setAttribute("width", share);
    for (const end of ["x1", "x2"]) picture.querySelector("#edge")?.setAttribute(end, share);
    byId("sides").style.setProperty("--before", share);
    slider.ariaValueText = `${Math.round(slider.valueAsNumber)}% before`;
  }

  function drag({ buttons, clientX }: PointerEvent): void {
    const { left, width } = picture.getBoundingClientRect();
    if (buttons) moveTo(((clientX - left) / width) * 100);
  }

  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    const by = ARROWS[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveTo(slider.valueAsNumber + by);
  });
  picture.addEventListener("pointerdown", drag);
  picture.addEventListener("pointermove", drag);
}

for (const time of document.querySelectorAll("time"))
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });

if (document.getElementById("slider")) startSlider(byId("slider", HTMLInputElement), byId("comparison", SVGSVGElement));
