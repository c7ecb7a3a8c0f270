import { basicSetup, EditorView } from "codemirror";
import CodeMirror5 from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import IMask from "imask";
import { editor } from "monaco-editor";

const LONG = Array.from({ length: 400 }, (_, index) => `line ${index}`).join("\n");
const readers = {};
Object.defineProperty(window, "state", {
  get: () => Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, read()])),
});

function add(name, make, tag = "div") {
  const parent = document.getElementById("app").appendChild(document.createElement(tag));
  parent.style.cssText = `display:block;width:500px;margin:8px;${tag === "div" ? "height:100px;overflow:hidden" : ""}`;
  readers[name] = make(parent, name);
}

add("CodeMirror 6", (parent, name) => {
  const extensions = [
    basicSetup,
    EditorView.contentAttributes.of({ "aria-label": name }),
    EditorView.theme({ "&": { height: "100px" } }),
  ];
  const view = new EditorView({ parent, doc: LONG, extensions });
  return () => view.state.doc.toString();
});
add("CodeMirror 5", (parent, screenReaderLabel) => {
  const made = CodeMirror5(parent, { value: LONG, screenReaderLabel, autoCloseBrackets: true, lineNumbers: true });
  made.setSize(null, 100);
  return () => made.getValue();
});
const monaco = (options) => (parent, ariaLabel) => {
  const made = editor.create(parent, { value: LONG, ariaLabel, ...options });
  return () => made.getValue();
};
add("Monaco", monaco());
add("Older Monaco", monaco({ editContext: false }));
add("Locked Monaco", monaco({ readOnly: true }));
add(
  "Phone",
  (field, ariaLabel) => {
    const mask = IMask(Object.assign(field, { ariaLabel }), { mask: "(000) 000-0000", lazy: false });
    return () => mask.unmaskedValue;
  },
  "input",
);
