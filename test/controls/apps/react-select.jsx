import Select from "react-select";
import Async from "react-select/async";
import Creatable from "react-select/creatable";
import { COLOURS, ROOMS, searchPeople, show } from "./form.jsx";

const select =
  (props, Kind = Select) =>
  ({ id, setValue }) => (
    <Kind inputId={id} onChange={(to) => setValue(to?.map?.(({ value }) => value) ?? to?.value)} {...props} />
  );
const blue = COLOURS.at(-1);

show([
  ["Colour", "blue", select({ options: COLOURS, defaultValue: blue, isClearable: true })],
  ["Room", null, select({ options: ROOMS, isSearchable: false, menuPortalTarget: document.body })],
  ["Person", null, select({ loadOptions: searchPeople }, Async)],
  ["Colours", ["blue"], select({ options: COLOURS, defaultValue: [blue], isMulti: true })],
  ["Tags", [], select({ isMulti: true }, Creatable)],
  ["Locked", "blue", select({ options: COLOURS, value: blue, onChange: () => undefined })],
]);
