import Autocomplete from "@mui/material/Autocomplete";
import MenuItem from "@mui/material/MenuItem";
import Rating from "@mui/material/Rating";
import Select from "@mui/material/Select";
import Slider from "@mui/material/Slider";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { TimePicker } from "@mui/x-date-pickers/TimePicker";
import { COLOURS, ROOMS, show } from "./form.jsx";

const select =
  (options, props) =>
  ({ labelId, value, setValue }) => (
    <Select fullWidth labelId={labelId} value={value} onChange={({ target }) => setValue(target.value)} {...props}>
      {options.map(({ label, value }) => (
        <MenuItem key={value} value={value}>
          {label}
        </MenuItem>
      ))}
    </Select>
  );

const autocomplete =
  (options, props) =>
  ({ id, value, setValue }) => (
    <Autocomplete
      id={id}
      options={options.map(({ label }) => label)}
      value={value}
      onChange={(_, chosen) => setValue(chosen)}
      renderInput={(input) => <TextField {...input} />}
      {...props}
    />
  );

const picker =
  (Picker, label, format) =>
  ({ setValue }) => <Picker label={label} onChange={(moment) => setValue(moment?.format(format))} />;

show(
  [
    ["Colour", "blue", select(COLOURS)],
    ["Room", "", select(ROOMS)],
    ["Colours", ["blue"], select(COLOURS, { multiple: true })],
    ["Searched room", "Room 3", autocomplete(ROOMS)],
    ["Chips", ["Blue"], autocomplete(COLOURS, { multiple: true })],
    ["Tags", ["old"], autocomplete([], { multiple: true, freeSolo: true })],
    ["Day", null, picker(DatePicker, "Day", "YYYY-MM-DD")],
    ["Time", null, picker(TimePicker, "Time", "HH:mm")],
    [
      "Volume",
      10,
      ({ labelId, setValue }) => (
        <Slider
          aria-labelledby={labelId}
          max={1000}
          step={5}
          defaultValue={10}
          onChangeCommitted={(_, to) => setValue(to)}
        />
      ),
    ],
    [
      "Price",
      [10, 50],
      ({ value, setValue }) => (
        <Slider getAriaLabel={(at) => (at ? "Most" : "Least")} value={value} onChange={(_, to) => setValue(to)} />
      ),
    ],
    ["Stars", 1, ({ value, setValue }) => <Rating value={value} onChange={(_, to) => setValue(to)} />],
    [
      "Alerts",
      false,
      ({ id, value, setValue }) => <Switch id={id} checked={value} onChange={(_, to) => setValue(to)} />,
    ],
  ],
  (form) => <LocalizationProvider dateAdapter={AdapterDayjs}>{form}</LocalizationProvider>,
);
