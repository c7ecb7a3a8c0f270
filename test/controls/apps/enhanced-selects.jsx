// Libraries that hide a native select and draw their own. The state is what the native select holds.
import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import jQuery from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { COLOURS, ROOMS } from "./form.jsx";

select2(window, jQuery);
const choices = (options) => (select) => new Choices(select, options);
const withSelect2 = (options) => (select) => jQuery(select).select2({ width: "100%", ...options });

for (const [name, options, enhance, multiple = false] of [
  ["Choices", COLOURS, choices()],
  ["Choices plain", COLOURS, choices({ searchEnabled: false })],
  ["Choices rooms", ROOMS, choices()],
  ["Choices many", COLOURS, choices({ removeItemButton: true }), true],
  ["Select2", COLOURS, withSelect2()],
  ["Select2 plain", COLOURS, withSelect2({ minimumResultsForSearch: -1 })],
  ["Select2 rooms", ROOMS, withSelect2()],
  ["Select2 many", COLOURS, withSelect2(), true],
]) {
  const row = document.getElementById("app").appendChild(document.createElement("div"));
  const id = name.replace(" ", "-");
  row.style = "width: 400px; margin: 16px";
  row.innerHTML = `<label for=${id}>${name}</label><select id=${id} ${multiple ? "multiple" : ""}></select>`;
  const select = row.lastChild;
  select.append(...options.map(({ label, value }) => new Option(label, value, value === "blue", value === "blue")));
  enhance(select);
  const chosen = () => [...select.selectedOptions].map(({ value }) => value).sort();
  Object.defineProperty(window.state, name, { get: () => (multiple ? chosen() : select.value) });
}
