// What the apps share. Each widget's own state is copied to `window.state`, under its label.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

window.state = {};

export const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase().replace(" ", "-") }));
export const COLOURS = optionsOf(["Dark red", "Red", "Green", "Blue"]);
export const ROOMS = optionsOf(Array.from({ length: 150 }, (_, index) => `Room ${index + 1}`));

export async function searchPeople(typed) {
  await fetch("/reply?ms=200");
  return optionsOf(["Ann Lee", "Anna Berg", "Bo Chen"]).filter(({ label }) => typed && label.includes(typed));
}

function Row({ name, initial, draw }) {
  const [value, setValue] = useState(initial);
  const id = name.replaceAll(" ", "-");
  useEffect(() => void Object.assign(window.state, { [name]: value }), [name, value]);
  return (
    <div style={{ width: 400, margin: 16 }}>
      <label id={`${id}-label`} htmlFor={id} style={{ display: "block" }}>
        {name}
      </label>
      {draw({ id, labelId: `${id}-label`, value, setValue })}
    </div>
  );
}

/** Each row is `[label, initial value, draw]`. */
export function show(rows, wrap = (form) => form) {
  const form = rows.map(([name, initial, draw]) => <Row key={name} name={name} initial={initial} draw={draw} />);
  createRoot(document.getElementById("app")).render(wrap(form));
}
