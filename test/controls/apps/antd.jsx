import { AutoComplete, DatePicker, InputNumber, Select, Slider, Switch, TreeSelect } from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { COLOURS, ROOMS, searchPeople, show } from "./form.jsx";

const style = { width: "100%" };
const select =
  (props, Kind = Select) =>
  ({ id, value, setValue }) => <Kind id={id} style={style} value={value} onChange={setValue} {...props} />;

function People({ id, value, setValue }) {
  const [options, setOptions] = useState([]);
  const showSearch = { filterOption: false, onSearch: (typed) => searchPeople(typed).then(setOptions) };
  return <Select id={id} style={style} value={value} onChange={setValue} options={options} showSearch={showSearch} />;
}

const date =
  (props) =>
  ({ id, value, setValue }) => (
    <DatePicker id={id} value={dayjs(value)} onChange={(day) => setValue(day?.format("YYYY-MM-DD"))} {...props} />
  );

show([
  ["Colour", "blue", select({ options: COLOURS, allowClear: true })],
  ["Room", null, select({ options: ROOMS })],
  ["Searched room", null, select({ options: ROOMS, showSearch: true })],
  ["Person", null, (props) => <People {...props} />],
  ["Colours", ["blue"], select({ options: COLOURS, mode: "multiple" })],
  ["Tags", ["old"], select({ mode: "tags" })],
  ["Suggested", "", select({ options: COLOURS }, AutoComplete)],
  [
    "Tree",
    null,
    select({ treeData: [{ label: "All", value: "all", children: COLOURS }], treeDefaultExpandAll: true }, TreeSelect),
  ],
  ["Day", "2025-05-05", date()],
  ["Early day", "2025-05-05", date({ maxDate: dayjs("2025-12-31") })],
  ["German day", "2025-05-05", date({ format: "DD.MM.YYYY" })],
  ["Meeting", null, ({ id, setValue }) => <DatePicker id={id} showTime onChange={(_, text) => setValue(text)} />],
  ["Stay", null, ({ setValue }) => <DatePicker.RangePicker onChange={(_, texts) => setValue(texts)} />],
  ["Amount", 3, select({ max: 50 }, InputNumber)],
  [
    "Volume",
    10,
    ({ labelId, value, setValue }) => (
      <Slider ariaLabelledByForHandle={labelId} max={1000} step={5} value={value} onChange={setValue} />
    ),
  ],
  ["Alerts", false, ({ id, value, setValue }) => <Switch id={id} checked={value} onChange={setValue} />],
]);
