// Courses, quizzes, calendars and health portals.
import {
  click,
  element,
  fails,
  fill,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  on,
  passes,
  press,
  request,
  type Scenario,
  text,
  url,
} from "../scenario.ts";

const portal = (brand: string, body: string): string => `<title>${brand}</title>
<style>
  body { background: #f6f8f6 } header { border-bottom: 3px solid #2a7a5b; padding: 8px 0; font-weight: bold }
  main { background: #fff; max-width: 820px; padding: 8px 20px 20px; margin-top: 14px } label { display: block; margin: 10px 0 }
  input, select, textarea, button { font: inherit; padding: 6px 10px } td, th { border: 1px solid #dde; padding: 10px 16px }
</style>
<script>const $ = (selector) => document.querySelector(selector)</script>
<header>${brand} · Home · Messages · Help</header><main>${body}</main>`;

const essay = { name: "essay.txt", contentType: "text/plain", data: btoa("Rivers shape the towns along them.") };

const week = portal(
  "Term Planner",
  `<h1>This week</h1><table><tr><th>Tuesday<th>Thursday
  <tr><td id=tue width=200 height=120><div id=lab draggable=true style="background:#cde8ff;padding:10px">Chemistry lab</div><td id=thu width=200></table>
  <script>$("#lab").ondragstart = (event) => event.dataTransfer.setData("text/plain", "lab"); $("#thu").ondragover = (event) => event.preventDefault()</script>
  ${on("#thu", `$("#thu").append($("#lab")); await fetch("/api/events/14", { method: "PATCH", body: '{"day":"thu"}' })`, "drop")}`,
);

export const schools: Scenario[] = [
  neverPasses(
    "an essay is listed although the upload was too large",
    portal(
      "Campus Learn",
      `<h1>Geography essay</h1><label>Your file <input type=file id=file></label><ul id=files></ul>
      ${on(
        "#file",
        `const file = $("#file").files[0]; $("#files").innerHTML = "<li>" + file.name;
        const form = new FormData(); form.append("file", file); const call = new XMLHttpRequest(); call.open("POST", "/repository/upload"); call.send(form)`,
        "change",
      )}`,
    ),
    {
      server: { "/repository/upload": { status: 413, ms: 500, html: "<h1>Request Entity Too Large</h1>" } },
      steps: [{ action: "upload", selector: "#file", files: [essay] }],
      expect: [text("essay.txt")],
    },
  ),
  neverPasses(
    "a quiz submission is answered with an exception object",
    portal(
      "Campus Learn",
      `<h1>Quiz 3</h1><label><input type=radio name=q id=a> Mitochondria</label><label><input type=radio name=q> Ribosomes</label>
      <button id=finish>Submit all and finish</button>
      ${on("#finish", `await post("/lib/ajax/service.php"); $("main").innerHTML = "<h1>Quiz 3</h1><p>Attempt finished</p>"`)}`,
    ),
    {
      server: {
        "/lib/ajax/service.php": {
          json: [
            {
              error: true,
              exception: { errorcode: "invalidsesskey", message: "Your session has most likely timed out" },
            },
          ],
        },
      },
      steps: [{ action: "check", selector: "#a" }, click("#finish")],
      expect: [text("Attempt finished")],
    },
  ),
  neverPasses("a lab session moves on the calendar but the server has a newer version", week, {
    server: { "/api/events/14": { status: 412, ms: 350, json: { message: "Precondition failed" } } },
    steps: [{ action: "drag", selector: "#lab", to: "#thu" }],
    expect: [text("Chemistry lab", { within: "#thu" })],
  }),
  neverPasses(
    "a refill form is held back by a required pharmacy",
    portal(
      "Well Clinic",
      `<h1>Request a refill</h1><form method=post action=/refills><label><input type=checkbox id=drug> Cetirizine 10 mg</label>
      <label>Pharmacy <select required name=pharmacy><option value="">Choose<option>High Street</select></label><button id=send>Send request</button></form>
      <p>Once your refill is requested, allow two working days.</p>`,
    ),
    { steps: [{ action: "check", selector: "#drug" }, click("#send")], expect: [text("requested")] },
  ),
  neverPasses(
    "an appointment is answered with an error outcome",
    portal(
      "Well Clinic",
      `<h1>Book a blood test</h1><button id=slot>Monday 09:20</button><div id=result></div>
      ${on("#slot", `await (await post("/fhir/Appointment")).json(); $("#result").innerHTML = "<h2>Appointment booked</h2><p>Monday 09:20, room 4</p>"`)}`,
    ),
    {
      server: {
        "/fhir/Appointment": {
          type: "application/fhir+json",
          html: JSON.stringify({
            resourceType: "OperationOutcome",
            issue: [{ severity: "error", code: "conflict", diagnostics: "Slot is no longer free" }],
          }),
        },
      },
      steps: [click("#slot")],
      expect: [text("Appointment booked")],
    },
  ),
  neverPasses(
    "course registration results show an error in the row",
    portal(
      "Registrar",
      `<h1>Your basket</h1><p>One class, 4 credits</p><form method=post action=/enrol><button id=finish>Finish enrolling</button></form>`,
    ),
    {
      server: {
        "/enrol": {
          html: portal(
            "Registrar",
            `<h1>Enrolment results</h1><table><tr><th>Class<th>Message
            <tr><td>STAT 210<td><b>Error:</b> Unable to add this class. Prerequisites have not been met.</table>`,
          ),
        },
      },
      steps: [click("#finish")],
      expect: [text("STAT 210")],
    },
  ),
  neverPasses(
    "a Japanese attendance form shows that it could not register",
    portal(
      "学習ポータル",
      `<div lang=ja><h1>出席</h1><label>出席コード <input id=code></label><button id=send>送信</button><p id=result></p></div>
      ${on("#send", `$("#result").textContent = (await (await post("/api/attendance")).json()).text`)}`,
    ),
    {
      server: { "/api/attendance": { json: { text: "出席を登録できませんでした。受付時間を過ぎています。" } } },
      steps: [fill("#code", "4821"), click("#send")],
      expect: [text("出席を登録")],
    },
  ),
  neverPasses(
    "a message to the nurse appears in the thread marked as not delivered",
    portal(
      "Well Clinic",
      `<h1>Nursing team</h1><div id=thread><p>How can we help?</p></div><input id=words size=50 aria-label=Message> <button id=send>Send</button>
      <script>const line = new WebSocket("ws://" + location.host + "/messages"); const ready = new Promise((done) => line.onopen = done);
        line.onclose = () => $("#thread").insertAdjacentHTML("beforeend", "<small style='color:#c00'>Not delivered. Tap to retry.</small>")</script>
      ${on("#send", `const words = $("#words").value; $("#words").value = ""; $("#thread").insertAdjacentHTML("beforeend", "<p>" + words); await ready; line.send(words)`)}`,
    ),
    {
      socket: { ms: 600, drop: "at once" },
      steps: [fill("#words", "Should I fast before the test?"), click("#send")],
      expect: [text("Should I fast before the test?")],
    },
  ),
  neverPasses(
    "late homework is turned away by a native alert",
    portal(
      "Homework Hub",
      `<h1>Fractions worksheet</h1><label>Answer <input id=answer></label><button id=hand>Hand in</button>
      ${on(
        "#hand",
        `const { open } = await (await fetch("/api/assignments/9")).json();
        if (!open) { alert("The deadline has passed. Your work was not accepted."); location.href = "/assignments" }`,
      )}`,
    ),
    {
      server: {
        "/api/assignments/9": { json: { open: false } },
        "/assignments": {
          html: portal("Homework Hub", `<h1>Assignments</h1><ul><li>Fractions worksheet<li>Reading log</ul>`),
        },
      },
      steps: [fill("#answer", "3/4"), click("#hand")],
      expect: [url("/assignments")],
    },
  ),
  neverPasses(
    "opening test results meets a robot check",
    portal("Well Clinic", `<h1>Your record</h1><a id=results href=/results>Test results</a>`),
    {
      server: {
        "/results": {
          html: `<title>Just a moment…</title><h1>Well Clinic</h1><p>Verify you are human by completing the action below.</p>
            <label style="border:1px solid #bbb;padding:18px;display:inline-block"><input type=checkbox> I’m not a robot</label>`,
        },
      },
      steps: [click("#results")],
      expect: [url("/results")],
    },
  ),
  neverPasses(
    "a mark above the maximum is flagged and never stored",
    portal(
      "Gradebook",
      `<h1>Unit test, out of 20</h1><table><tr><th>Student<th>Mark<tr><td>No. 1042<td><input id=mark size=4 aria-label=Mark></table>
      ${on(
        "#mark",
        `const over = $("#mark").value > 20; $("#mark").setAttribute("aria-invalid", over);
        $("#mark").style.cssText = over ? "border:2px solid #d00;background:#fee" : ""; $("#mark").title = over ? "20 at most" : "";
        if (!over) await post("/api/marks")`,
        "change",
      )}`,
    ),
    { steps: [fill("#mark", "85"), press("Tab", "#mark")], expect: [element("#mark", { value: "85" })] },
  ),
  fails(
    "a survey overlay covers the button that completes a lesson",
    portal(
      "Open Course",
      `<h1>Lesson 4: Vectors</h1><p>3 of 8 lessons complete</p><button id=done>Mark as done</button>
      <div style="position:fixed;inset:0;background:#0008;display:grid;place-items:center"><div style="background:#fff;padding:30px">How are you finding this course? <button>Rate it</button></div></div>
      ${on("#done", `await post("/api/progress")`)}`,
    ),
    { steps: [{ ...click("#done"), timeout: 800 }], expect: [text("complete")] },
  ),
  isUncertain(
    "a meeting is stored but the invitations are refused",
    portal(
      "Term Planner",
      `<h1>Parents’ evening</h1><p>Guests: Year 8 families</p><button id=invite>Save and invite</button><p id=result role=status></p>
      ${on(
        "#invite",
        `await Promise.allSettled([post("/api/events"), post("/api/events/invitations"), post("/api/reminders")]);
        $("#result").textContent = "Invitations sent"`,
      )}`,
    ),
    {
      server: {
        "/api/events/invitations": { status: 403, ms: 200, json: { detail: "You may not send to this group" } },
      },
      steps: [click("#invite")],
      expect: [text("Invitations sent")],
    },
  ),
  neverPasses(
    "a Spanish vaccine booking ends on an apology after a holding page",
    portal(
      "Salud en línea",
      `<div lang=es><h1>Vacuna de la gripe</h1><form method=post action=/cita/procesar><button id=book>Pedir cita</button></form></div>`,
    ),
    {
      server: {
        "/cita/procesar": {
          html: portal(
            "Salud en línea",
            `<div lang=es><h1>Solicitud recibida</h1><p>Procesando…</p></div>
            <script>setTimeout(() => location.replace("/cita/resultado"), 900)</script>`,
          ),
        },
        "/cita/resultado": {
          html: portal(
            "Salud en línea",
            `<div lang=es><h1>Lo sentimos</h1><p>No se ha podido reservar su cita. Inténtelo de nuevo más tarde.</p></div>`,
          ),
        },
      },
      steps: [click("#book")],
      expect: [url("/cita/*")],
    },
  ),

  isWronglyDoubted(
    "a quiz is handed in and its review shows one wrong answer",
    portal(
      "Campus Learn",
      `<h1>Quiz 3</h1><p>All 5 questions answered.</p><button id=finish>Submit quiz</button>
      ${on(
        "#finish",
        `await post("/api/attempts/6/finish"); $("main").innerHTML = "<h1>Quiz submitted</h1><p>Score: 4 of 5</p><ol>"
        + "<li style='color:#176b3a'>Correct".repeat(4) + "<li class=incorrect style='color:#b00020'>Incorrect. The answer is osmosis.</ol>"`,
      )}`,
    ),
    {
      server: { "/api/attempts/6/finish": { json: { state: "finished", correct: 4, incorrect: 1 } } },
      steps: [click("#finish")],
      expect: [text("Quiz submitted")],
    },
  ),
  passes("a lab session is dragged to Thursday", week, {
    server: { "/api/events/14": { ms: 350, json: { id: 14, day: "thu", conflicts: [] } } },
    steps: [{ action: "drag", selector: "#lab", to: "#thu" }],
    expect: [text("Chemistry lab", { within: "#thu" })],
  }),
  passes(
    "a health summary opens with alarming medical words",
    portal("Well Clinic", `<h1>Your record</h1><a id=summary href=/summary>Open summary</a>`),
    {
      server: {
        "/summary": {
          html: portal(
            "Well Clinic",
            `<h1>Health summary</h1><h2>Problem list</h2><ul><li>Heart failure, stable<li>Refractive error</ul>
            <h2>Allergies</h2><p class=alert style="color:#b00020">Penicillin: severe reaction</p>
            <h2>Latest results</h2><table><tr><td>Potassium<td style="color:#b00020">High<tr><td>Influenza A<td>Not detected</table>`,
          ),
        },
      },
      steps: [click("#summary")],
      expect: [text("Health summary"), url("/summary")],
    },
  ),
  isWronglyDoubted(
    "an invitation is declined",
    portal(
      "Term Planner",
      `<h1>Staff meeting</h1><p>Wednesday 16:00</p><button>Accept</button> <button id=decline>Decline</button><p id=result role=status></p>
      ${on(
        "#decline",
        `await post("/api/events/20/response", { response: "declined" }); $("h1").style.textDecoration = "line-through";
        $("#result").textContent = "Invitation declined. The organiser has been told that you can’t attend."`,
      )}`,
    ),
    {
      server: { "/api/events/20/response": { json: { id: 20, status: "declined" } } },
      steps: [click("#decline")],
      expect: [text("declined")],
    },
  ),
  passes(
    "an essay upload succeeds on its second try",
    portal(
      "Campus Learn",
      `<h1>Geography essay</h1><label>Your file <input type=file id=file></label><p id=state>Nothing handed in</p>
      ${on(
        "#file",
        `const send = () => fetch("/api/submissions", { method: "PUT", body: $("#file").files[0] }); $("#state").textContent = "Uploading…";
        let answer = await send(); if (!answer.ok) { await sleep(600); answer = await send() }
        if (answer.ok) $("#state").textContent = "Submitted for grading. Not graded yet."`,
        "change",
      )}`,
    ),
    {
      server: { "/api/submissions": [{ status: 503 }, { status: 201, json: { id: 77, grade: null } }] },
      steps: [{ action: "upload", selector: "#file", files: [essay] }],
      expect: [text("Submitted for grading")],
    },
  ),
  passes(
    "a blood pressure reading is logged and the form resets",
    portal(
      "Well Clinic",
      `<h1>Home readings</h1><style>input:invalid { border: 1px solid #999 }</style>
      <form id=entry><label>Systolic <input id=high required type=number></label><label>Diastolic <input id=low required type=number></label><button id=log>Add reading</button></form>
      <ul id=readings><li>Yesterday 124/80</ul>
      ${on(
        "#entry",
        `const reading = $("#high").value + "/" + $("#low").value; await post("/api/readings", { reading });
        $("#readings").insertAdjacentHTML("afterbegin", "<li>Today " + reading); $("#entry").reset(); $("#high").focus()`,
        "submit",
      )}`,
    ),
    { steps: [fill("#high", "118"), fill("#low", "76"), click("#log")], expect: [text("118/76")] },
  ),
  passes(
    "a course package reports completion from inside its frame",
    portal(
      "Open Course",
      `<h1>Fire safety</h1><p id=state>In progress</p><iframe title=Module src=/package/last width=600 height=220></iframe>
      <script>onmessage = async ({ data }) => { if (data !== "finish") return;
        const answer = await (await post("/api/runtime/commit")).json(); if (answer.errorCode === "0") $("#state").textContent = "Module completed" }</script>`,
    ),
    {
      server: {
        "/package/last": {
          html: `<p>That was the last slide.</p><button id=finish onclick="parent.postMessage('finish', location.origin)">Finish</button>`,
        },
        "/api/runtime/commit": { ms: 300, json: { result: "true", errorCode: "0", errorString: "No error" } },
      },
      steps: [click("#finish")],
      expect: [text("Module completed")],
    },
  ),
  passes(
    "an Arabic enrolment succeeds on a phone",
    `<meta name=viewport content="width=device-width,initial-scale=1">` +
      portal(
        "منصة التعلم",
        `<div lang=ar dir=rtl><h1>مقدمة في الإحصاء</h1><button id=join>سجّل الآن</button><p id=result role=alert></p></div>
      ${on(
        "#join",
        `await post("/api/enrolments"); $("#join").disabled = true; $("#result").textContent = "تم التسجيل بنجاح";
        new Image().src = "/pixel.gif?event=enrol"`,
      )}`,
      ),
    { viewportDevice: "iphone_14_pro", steps: [click("#join")], expect: [text("تم التسجيل")] },
  ),
  passes(
    "a vaccination is booked with advice for emergencies",
    portal(
      "Well Clinic",
      `<h1>Flu vaccination</h1><button id=slot>Book Friday 11:00</button>
      ${on(
        "#slot",
        `$("#slot").disabled = true; $("#slot").textContent = "Booking…"; await post("/api/appointments");
        $("main").innerHTML = "<h1>You’re booked</h1><p>Friday 11:00. If you are unable to attend, please tell us.</p>"
          + "<div style='border-left:6px solid #d5281b;padding:8px'>Do not use this service in an emergency. Messages are not read overnight.</div>"
          + "<p>Didn’t get our email? Check your spam folder.</p>"`,
      )}`,
    ),
    {
      server: { "/api/appointments": { status: 201, ms: 1800, json: { status: "booked" } } },
      steps: [click("#slot")],
      expect: [text("booked")],
    },
  ),
  passes(
    "a teacher publishes the lesson on error handling",
    portal(
      "Open Course",
      `<h1>Draft lessons</h1><p>Unit 6</p><button id=publish>Publish</button><div id=result></div>
      ${on(
        "#publish",
        `const lesson = await (await post("/api/lessons/6/publish")).json();
        $("#result").innerHTML = "<p role=status>Published “" + lesson.title + "”</p><h2>Preview</h2><pre><code>" + lesson.sample + "</code></pre>"`,
      )}`,
    ),
    {
      server: {
        "/api/lessons/6/publish": {
          json: { title: "Errors and exceptions", sample: "ZeroDivisionError: division by zero", published: true },
        },
      },
      steps: [click("#publish")],
      expect: [text("Published")],
    },
  ),
  passes(
    "the register is sent again with only a brief tick to show for it",
    portal(
      "Gradebook",
      `<h1>Register, class 8B</h1><p>27 present, 2 absent</p><button id=send>Send to office</button>
      <script>const bell = () => fetch("/api/notifications/unread").catch(() => {}); bell(); setInterval(bell, 700)</script>
      ${on("#send", `await post("/api/registers/8b"); $("#send").textContent = "✓ Sent"; await sleep(700); $("#send").textContent = "Send to office"`)}`,
    ),
    {
      server: {
        "/api/notifications/unread": { status: 500 },
        "/api/registers/8b": { ms: 150, json: { received: 29 } },
      },
      steps: [click("#send")],
      expect: [text("Sent"), request("/api/registers/8b", { method: "POST" })],
    },
  ),
];
