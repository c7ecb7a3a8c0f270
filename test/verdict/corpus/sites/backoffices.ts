// Server-rendered admin sites.
import {
  click,
  element,
  fails,
  fill,
  isCaught,
  isWronglyDoubted,
  neverPasses,
  on,
  passes,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const BASE = "td, th { padding: 5px 12px; text-align: left } label { display: block; margin: 8px 0 }";
const form = (action: string, label: string, value = "", note = "", attributes = "") =>
  `<form id=editor method=post action="${action}" ${attributes}><input type=hidden name=token value=fixture>
  <label>${label} <input id=field name=field value="${value}"></label>${note}<button id=go>Save</button></form>`;
const rows = (...lines: string[]) =>
  `<table id=result_list>${lines.map((line) => `<tr><td>${line}</tr>`).join("")}</table>`;
const save = (value: string) => [fill("#field", value), click("#go")];

const django = (title: string, main: string, messages = "") => `<title>${title} | Site admin</title><style>${BASE}
  #header { background: #417690; color: #fff; padding: 12px } .messagelist { padding: 0; list-style: none }
  .messagelist li { padding: 10px; background: #dfd } .messagelist .warning { background: #ffc }
  .messagelist .error { background: #ffefef }
  .errornote { border: 1px solid #ba2121; padding: 10px } .errornote, .errorlist { color: #ba2121 }
  </style><div id=header>Site administration · View site · Log out</div><div class=breadcrumbs>Home › Stock</div>
  ${messages && `<ul class=messagelist>${messages}</ul>`}<div id=content><h1>${title}</h1>${main}</div>`;
const djangoAdd = django("Add product", form("/admin/stock/product/add/", "Name"));
const djangoBulk = django(
  "Select product",
  `<form method=post action=/admin/stock/bulk/>
  <select name=action aria-label=Action><option>Archive selected products</option></select><button id=go>Go</button>
  ${rows("<label><input type=checkbox id=pick name=pick> Desk lamp</label>", "Oak shelf")}</form>`,
);

const rails = (main: string, flash = "") => `<title>Back office</title><style>${BASE} turbo-frame { display: block }
  .notice { color: green } .alert, #error_explanation { color: #b00 } .field_with_errors input { border: 2px solid #b00 }
  </style><nav>Projects · Clients · Reports</nav><div id=flash>${flash}</div><main id=main>${main}</main>`;
const turbo = (main: string, action: string, apply: string) =>
  rails(main) +
  on(
    "#editor",
    `go.disabled = true; editor.setAttribute("aria-busy", "true");
  const reply = await fetch("${action}", { method: "POST", body: new URLSearchParams(new FormData(editor)) });
  const doc = new DOMParser().parseFromString(await reply.text(), "text/html");
  go.disabled = false; editor.removeAttribute("aria-busy"); ${apply}`,
    "submit",
  );
const VISIT = `if (reply.redirected) history.pushState({}, "", reply.url);
  for (const id of ["flash", "main"]) document.getElementById(id).innerHTML = doc.getElementById(id).innerHTML`;
const newProject = turbo(`<h1>New project</h1>${form("/projects", "Name")}`, "/projects", VISIT);

const wordpress = (title: string, main: string, notices = "") => `<title>${title} ‹ Dashboard</title><style>${BASE}
  body { background: #f0f0f1 } .notice { background: #fff; border-left: 4px solid #72aee6; padding: 1px 12px; margin: 10px 0 }
  .notice-success { border-color: #00a32a } .notice-error { border-color: #d63638 } .notice-warning { border-color: #dba617 }
  </style><div id=wpadminbar>Dashboard · Posts · Media · Plugins · Settings</div><div class=wrap><h1>${title}</h1>${notices}${main}</div>`;
const wpNotice = (kind: string, words: string) =>
  `<div class="notice notice-${kind} is-dismissible"><p>${words}</p></div>`;
const LICENCE = wpNotice("error", "Gallery add-on: your licence key is invalid. Renew it to get updates.");
const wpPlugins = wordpress(
  "Plugins",
  rows(`Contact forms<td><a id=go href="/wp-admin/activate.php?plugin=forms">Activate</a>`),
);

const bootstrap = (
  title: string,
  main: string,
) => `<title>${title}</title><style>${BASE} .alert { padding: 12px; margin: 10px 0 }
  .alert-success { background: #d1e7dd; color: #0a3622 } .alert-danger { background: #f8d7da; color: #58151c }
  .text-danger, .invalid-feedback { color: #dc3545 } .validation-summary-valid { display: none }
  </style><nav class=navbar>Home · Customers · Suppliers · Imports</nav><main class=container><h1>${title}</h1>${main}</main>`;

export const backoffices: Scenario[] = [
  passes("Django adds a product and returns to the list", djangoAdd, {
    server: {
      "/admin/stock/product/add/": { redirect: "/admin/stock/product/" },
      "/admin/stock/product/": {
        html: django(
          "Select product",
          `${rows("Wall clock", "Desk lamp")}<aside>By sync state: All · Synced · Failed</aside>`,
          `<li class=success>The product “<a href=#p>Wall clock</a>” was added successfully.</li>`,
        ),
      },
    },
    steps: save("Wall clock"),
    expect: [url("/admin/stock/product/"), text("added successfully"), text("Wall clock", { within: "#result_list" })],
  }),
  passes(
    "Django deletes after its confirmation page",
    django(
      "Are you sure?",
      `<p>Desk lamp and its 2 prices will be removed for good.</p>
    <form method=post action=/admin/stock/product/4/delete/><input id=go type=submit value="Yes, delete"></form>`,
    ),
    {
      server: {
        "/admin/stock/product/4/delete/": { redirect: "/admin/stock/product/" },
        "/admin/stock/product/": {
          html: django(
            "Select product",
            rows("Oak shelf"),
            "<li class=success>“Desk lamp” was deleted successfully.</li>",
          ),
        },
      },
      expect: [text("deleted successfully"), text("Desk lamp", { within: "#result_list", not: true })],
    },
  ),
  passes(
    "Django saves a record whose subject is an error",
    django("Change ticket", form("/admin/desk/ticket/12/change/", "Subject", "Login")),
    {
      server: {
        "/admin/desk/ticket/12/change/": { redirect: "/admin/desk/ticket/" },
        "/admin/desk/ticket/": {
          html: django(
            "Select ticket",
            rows("Export failed with error 500<td>Open", "Cannot print labels<td>Closed"),
            `<li class=success>The ticket “<a href=#t>Export failed with error 500</a>” was changed successfully.</li>`,
          ),
        },
      },
      steps: save("Export failed with error 500"),
      expect: [text("changed successfully")],
    },
  ),
  passes("Turbo visit shows the new project and its notice", newProject, {
    server: {
      "/projects": { redirect: "/projects/31", ms: 350 },
      "/projects/31": {
        html: rails(
          "<h1>Spring audit</h1><p>No tasks yet.</p>",
          "<p class=notice role=alert>Project was successfully created.</p>",
        ),
      },
    },
    steps: save("Spring audit"),
    expect: [url("/projects/*"), text("successfully created")],
  }),
  passes(
    "Turbo stream appends a comment and its flash fades",
    turbo(
      `<h1>Notes</h1><ul id=comments><li>Kick-off booked</li></ul>${form("/comments", "Note", "", "")}`,
      "/comments",
      `for (const stream of doc.querySelectorAll("turbo-stream"))
        document.getElementById(stream.getAttribute("target")).append(stream.querySelector("template").content);
      editor.reset(); setTimeout(() => flash.replaceChildren(), 1200)`,
    ),
    {
      server: {
        "/comments": {
          type: "text/vnd.turbo-stream.html",
          html: `<turbo-stream action=append target=comments><template><li>Budget approved</li></template></turbo-stream>
          <turbo-stream action=append target=flash><template><p class=notice>Note added.</p></template></turbo-stream>`,
        },
      },
      steps: save("Budget approved"),
      expect: [text("Note added"), element("#comments li", { count: 2 })],
    },
  ),
  passes("Rails form is corrected after a 422 in setup", rails(`<h1>New client</h1>${form("/clients", "Name")}`), {
    server: {
      "/clients": [
        {
          status: 422,
          html: rails(`<div id=error_explanation><li>Name must be filled in</li></div>${form("/clients", "Name")}`),
        },
        { redirect: "/clients/8" },
      ],
      "/clients/8": { html: rails("<h1>Harbour office</h1>", "<p class=notice>Client was successfully created.</p>") },
    },
    setup: [click("#go"), { action: "wait_for", selector: "#error_explanation", timeout: 10000 }],
    steps: save("Harbour office"),
    expect: [url("/clients/8"), text("successfully created")],
  }),
  passes(
    "WordPress saves settings under a plugin's standing red notice",
    wordpress("General Settings", form("/wp-admin/options.php", "Tagline", "Old tagline"), LICENCE),
    {
      server: {
        "/wp-admin/options.php": { redirect: "/wp-admin/options-general.php?settings-updated=true" },
        "/wp-admin/options-general.php": {
          html: wordpress(
            "General Settings",
            form("/wp-admin/options.php", "Tagline", "Fresh bread daily"),
            `${LICENCE}<div id=setting-error-settings_updated class="notice notice-success settings-error"><p>Settings saved.</p></div>`,
          ),
        },
      },
      steps: save("Fresh bread daily"),
      expect: [text("Settings saved"), element("#field", { value: "Fresh bread daily" })],
    },
  ),
  passes("WordPress activates a plugin that then asks to be configured", wpPlugins, {
    server: {
      "/wp-admin/activate.php": { redirect: "/wp-admin/plugins.php?activate=true" },
      "/wp-admin/plugins.php": {
        html: wordpress(
          "Plugins",
          rows("Contact forms<td><a href=#d>Deactivate</a>"),
          wpNotice("success", "Plugin activated.") +
            wpNotice("warning", "Contact forms is almost ready. Run the setup wizard."),
        ),
      },
    },
    expect: [text("Plugin activated"), text("Deactivate")],
  }),
  passes(
    "Laravel import reports zero failures",
    bootstrap(
      "Import customers",
      "<form method=post action=/imports><p>customers.csv</p><button id=go>Import</button></form>",
    ),
    {
      server: {
        "/imports": { redirect: "/imports/5", ms: 1200 },
        "/imports/5": {
          html: bootstrap(
            "Import 5",
            `<div class="alert alert-success" role=alert>Import finished: 120 created, 0 failed.</div>
        ${rows("Created<td>120", "Skipped<td>0", "<span class=text-danger>Errors</span><td>0")}`,
          ),
        },
      },
      expect: [text("Import finished")],
    },
  ),
  passes(
    "Laravel confirms a deletion in a red flash",
    bootstrap(
      "Suppliers",
      rows(
        "Paper mill",
        `Ink works<td><form method=post action=/suppliers/2 onsubmit="return confirm('Delete it?')">
    <input type=hidden name=_method value=DELETE><button id=go>Delete</button></form>`,
      ),
    ),
    {
      server: {
        "/suppliers/2": { redirect: "/suppliers" },
        "/suppliers": {
          html: bootstrap(
            "Suppliers",
            `<div class="alert alert-danger" role=alert>Supplier deleted successfully.</div>
        ${rows("Paper mill")}`,
          ),
        },
      },
      dialogs: "accept",
      expect: [text("Supplier deleted"), text("Ink works", { not: true })],
    },
  ),
  isWronglyDoubted(
    "ASP.NET postback saves beside hidden validators and red asterisks",
    bootstrap("Edit depot", form("/Depots/Edit.aspx", "Depot <span class=text-danger>*</span>", "North")),
    {
      server: {
        "/Depots/Edit.aspx": {
          html: bootstrap(
            "Edit depot",
            `<div class="text-danger validation-summary-valid"><ul><li></li></ul></div>
        ${form(
          "/Depots/Edit.aspx",
          "Depot <span class=text-danger>*</span>",
          "North yard",
          `<span id=rfvDepot style="color:red;visibility:hidden">Depot is required.</span>`,
        )}
        <p class=text-danger>* Required field</p><span id=lblStatus style="color:green">Record updated.</span>`,
          ),
        },
      },
      steps: save("North yard"),
      expect: [text("Record updated")],
    },
  ),
  passes(
    "ASP.NET MVC returns to the index with no message and a missing logo",
    bootstrap("Create", form("/Teams/Create", "Name")),
    {
      server: {
        "/Teams/Create": { redirect: "/Teams" },
        "/Teams": {
          html: bootstrap(
            "Teams",
            `<img src=/images/logo.png alt="">${rows("Dispatch", "Night shift<td>Edit | Delete")}`,
          ),
        },
      },
      steps: save("Night shift"),
      expect: [url("/Teams"), text("Night shift")],
    },
  ),

  neverPasses("Django re-renders the form with a 200 and the typed value", djangoAdd, {
    server: {
      "/admin/stock/product/add/": {
        html: django(
          "Add product",
          `<p class=errornote>Please fix the problem marked below.</p>
        ${form("/admin/stock/product/add/", "Name", "Desk lamp", "<ul class=errorlist><li>That name is in use already.</li></ul>")}`,
        ),
      },
    },
    steps: save("Desk lamp"),
    expect: [url("/admin/stock/product/*"), element("#field", { value: "Desk lamp" })],
  }),
  neverPasses("Django bulk action runs with nothing ticked", djangoBulk, {
    server: {
      "/admin/stock/bulk/": { redirect: "/admin/stock/product/" },
      "/admin/stock/product/": {
        html: django(
          "Select product",
          rows("Desk lamp", "Oak shelf"),
          "<li class=warning>You must select at least one item first. No items were changed.</li>",
        ),
      },
    },
    expect: [url("/admin/stock/product/")],
  }),
  neverPasses("Django shows its stock success message beside the hook's error", djangoAdd, {
    server: {
      "/admin/stock/product/add/": { redirect: "/admin/stock/product/" },
      "/admin/stock/product/": {
        html: django(
          "Select product",
          rows("Desk lamp"),
          `<li class=error>The catalogue is locked, so nothing was stored.</li>
        <li class=success>The product “Wall clock” was added successfully.</li>`,
        ),
      },
    },
    steps: save("Wall clock"),
    expect: [text("added successfully")],
  }),
  isCaught("Django rejects a stale CSRF token", djangoAdd, "http_error", {
    server: {
      "/admin/stock/product/add/": { status: 403, html: "<h1>Forbidden (403)</h1><p>The CSRF check did not pass.</p>" },
    },
    steps: save("Wall clock"),
  }),
  neverPasses("Turbo renders a 422 whose summary contains the word saved", newProject, {
    server: {
      "/projects": {
        status: 422,
        html: rails(`<h1>New project</h1><div id=error_explanation><h2>1 error kept this project from being saved:</h2>
        <ul><li>Name is taken</li></ul></div><div class=field_with_errors>${form("/projects", "Name", "Spring audit")}</div>`),
      },
    },
    steps: save("Spring audit"),
    expect: [text("saved")],
  }),
  neverPasses(
    "Rails policy sends the editor back to the record",
    turbo(
      `<h1>Edit project</h1>
    ${form("/projects/31/update", "Budget", "100")}`,
      "/projects/31/update",
      VISIT,
    ),
    {
      server: {
        "/projects/31/update": { redirect: "/projects/31" },
        "/projects/31": {
          html: rails(
            "<h1>Spring audit</h1><p>Budget: 100</p>",
            "<p class=alert>Only owners may change a project.</p>",
          ),
        },
      },
      steps: save("900"),
      expect: [url("/projects/31"), text("Spring audit")],
    },
  ),
  neverPasses(
    "Turbo frame loses its form to a sign-in redirect",
    turbo(
      `<h1>Project</h1><turbo-frame id=details>${form("/projects/31", "Name", "Audit")}</turbo-frame>`,
      "/projects/31",
      `const frame = doc.querySelector("turbo-frame#details");
      details.innerHTML = frame ? frame.innerHTML : '<strong class=turbo-frame-error>Content missing</strong>';
      if (!frame) throw new Error("The response has no frame called details")`,
    ),
    {
      server: { "/projects/31": { redirect: "/users/sign_in" }, "/users/sign_in": { html: rails("<h1>Sign in</h1>") } },
      steps: save("Spring audit"),
      expect: [element("#editor", { not: true })],
    },
  ),
  neverPasses("WordPress plugin dies on activation", wpPlugins, {
    server: {
      "/wp-admin/activate.php": { redirect: "/wp-admin/plugins.php?error=true" },
      "/wp-admin/plugins.php": {
        html: wordpress(
          "Plugins",
          rows("Contact forms<td><a href=#a>Activate</a>"),
          wpNotice("error", "A <strong>fatal error</strong> stopped this plugin from being activated."),
        ),
      },
    },
    expect: [url("/wp-admin/plugins.php"), text("activated")],
  }),
  fails(
    "WordPress says saved but keeps the old address until it is confirmed",
    wordpress("General Settings", form("/wp-admin/options.php", "Admin email", "old@example.test")),
    {
      server: {
        "/wp-admin/options.php": { redirect: "/wp-admin/options-general.php" },
        "/wp-admin/options-general.php": {
          html: wordpress(
            "General Settings",
            form(
              "/wp-admin/options.php",
              "Admin email",
              "old@example.test",
              "<p>A change to new@example.test is waiting for confirmation.</p>",
            ),
            wpNotice("success", "Settings saved."),
          ),
        },
      },
      steps: save("new@example.test"),
      expect: [text("Settings saved"), element("#field", { value: "new@example.test" })],
      timeoutSec: 2.5,
    },
  ),
  neverPasses("Laravel answers 419 at the expected address", bootstrap("New customer", form("/customers", "Company")), {
    server: {
      "/customers": {
        status: 419,
        html: "<title>Page Expired</title><div style='color:#888'>419 | Page Expired</div>",
      },
    },
    steps: save("Harbour office"),
    expect: [url("/customers"), element("#editor", { not: true })],
  }),
  neverPasses(
    "Laravel import finishes with every row refused",
    bootstrap(
      "Import customers",
      "<form method=post action=/imports><p>customers.csv</p><button id=go>Import</button></form>",
    ),
    {
      server: {
        "/imports": { redirect: "/imports/6", ms: 500 },
        "/imports/6": {
          html: bootstrap(
            "Import 6",
            `<div class="alert alert-success" role=alert>Import finished: 0 created, 120 failed.</div>`,
          ),
        },
      },
      expect: [text("Import finished")],
    },
  ),
  neverPasses(
    "ASP.NET concurrency check keeps the typed value and stores nothing",
    bootstrap("Edit depot", form("/Depots/Edit/3", "Depot", "North")),
    {
      server: {
        "/Depots/Edit/3": {
          html: bootstrap(
            "Edit depot",
            `<div class="text-danger validation-summary-errors"><ul>
        <li>Someone else changed this record after you opened it. Press Save again to overwrite their version.</li></ul></div>
        ${form("/Depots/Edit/3", "Depot", "North yard", "<span class='text-danger field-validation-error'>Now stored: East</span>")}`,
          ),
        },
      },
      steps: save("North yard"),
      expect: [element("#field", { value: "North yard" })],
    },
  ),
];
