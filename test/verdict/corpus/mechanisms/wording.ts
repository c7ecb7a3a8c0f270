// The expected words, in a sentence or a place that does not mean them.
import {
  click,
  element,
  fails,
  fill,
  isUncertain,
  isWronglyDoubted,
  neverPasses,
  onClick,
  passes,
  press,
  saveAnswers,
  text,
} from "../scenario.ts";

const saying = (words: string) => onClick(`say("${words}")`);
const denied = (language: string, words: string, expected: string) =>
  neverPasses(`denied in ${language}`, saying(words), { expect: [text(expected)], timeoutSec: 0.7 });
const EDITOR = "<textarea id=note></textarea><div id=preview></div>";
const MIRROR = `${EDITOR}<script>note.oninput = () => (preview.textContent = note.value)</script>`;
const GREYS_OUT = "go.disabled = true";
const posting = (typed = "Lunch at noon") => ({
  steps: [fill("#note", typed), click("#go")],
  expect: [text("Lunch at noon")],
});

export const wording = [
  denied("English, with a curly apostrophe", "Your changes weren’t saved", "saved"),
  denied("German", "Die Änderungen wurden nicht gespeichert", "gespeichert"),
  denied("French", "Le profil n’a pas été enregistré", "enregistré"),
  denied("Spanish", "El perfil no se ha guardado", "guardado"),
  denied("Russian", "Профиль не сохранён", "сохранён"),
  denied("Finnish", "Muutoksia ei tallennettu", "tallennettu"),
  denied("Chinese", "更改未保存", "保存"),
  denied("Japanese", "保存できませんでした", "保存"),
  neverPasses("denied in a sibling element", onClick(`out.innerHTML = "<b>Not</b> <span>saved</span>"`)),
  neverPasses("only promised", saying("Your changes will be saved when you are back online")),
  neverPasses("counted as none", saying("0 of 3 files saved")),
  neverPasses(
    "a search that echoes the query and finds nothing",
    onClick(`say("0 results for " + note.value)`, EDITOR),
    posting(),
  ),
  isUncertain("half done", saying("3 files saved, 2 failed"), { problem: "error_message" }),
  neverPasses("taken back as unsaved", onClick(`say("Saved"); await sleep(300); say("Unsaved changes")`)),
  neverPasses(
    "a count that goes up and back",
    onClick(
      `cart.textContent = "4 items"; await post(); await sleep(200); cart.textContent = "3 items"`,
      "<p id=cart>3 items</p>",
    ),
    { expect: [text("4 items")] },
  ),
  neverPasses(
    "a state that goes forward and back",
    onClick(
      `state.textContent = "Status: approved"; await sleep(300); state.textContent = "Status: draft"`,
      "<p id=state>Status: draft</p>",
    ),
    { expect: [text("approved")] },
  ),
  neverPasses(
    "a row that is added and taken back",
    onClick(
      `const row = add("<p>" + note.value + " (just now)</p>"); await post(); await sleep(200); row.remove()`,
      EDITOR,
    ),
    posting(),
  ),
  fails("typed into a field and never posted", onClick(GREYS_OUT, EDITOR), posting()),
  fails(
    "typed into a rich editor and never posted",
    onClick(GREYS_OUT, "<div id=note contenteditable style='min-height:40px'></div>"),
    posting(),
  ),
  neverPasses("typed, previewed and never posted", onClick(GREYS_OUT, MIRROR), posting()),
  neverPasses(
    "previewed as Markdown and never posted",
    onClick(
      GREYS_OUT,
      `${EDITOR}<script>note.oninput = () => (preview.textContent = note.value.replaceAll("*", ""))</script>`,
    ),
    posting("**Lunch** at noon"),
  ),
  neverPasses(
    "previewed after a pause and never posted",
    onClick(
      GREYS_OUT,
      `${EDITOR}<script>note.oninput = () => setTimeout(() => (preview.textContent = note.value), 700)</script>`,
    ),
    posting(),
  ),
  neverPasses("previewed in an expected element and never posted", onClick(GREYS_OUT, MIRROR), {
    ...posting(),
    expect: [element("div", { text: "Lunch at noon" })],
  }),
  neverPasses("previewed during setup and never posted", onClick(`say("Drafts are kept for a week")`, MIRROR), {
    setup: [fill("#note", "Lunch at noon")],
    expect: [text("Lunch at noon")],
  }),
  neverPasses(
    "brought round by a carousel",
    onClick(
      GREYS_OUT,
      `<p id=slide>Free delivery</p><script>let n = 0; setInterval(() => go.disabled && (slide.textContent = "Ann saved " + ++n + " hours"), 200)</script>`,
    ),
  ),
  isUncertain("an error report that the server refused", onClick(`post(); say("Error report sent")`), {
    ...saveAnswers({ status: 403 }),
    expect: [text("Error report sent")],
  }),
  isUncertain("a rejection that the server refused", onClick(`post(); say("Application rejected")`, "", "Reject"), {
    ...saveAnswers({ status: 403 }),
    expect: [text("Application rejected")],
  }),
  isUncertain("a red heart that the server refused", onClick(`post(); say("Liked", "color:#e02")`), {
    ...saveAnswers({ status: 429 }),
    expect: [text("Liked")],
  }),
  isUncertain("a danger button that the server refused", onClick(`post(); go.className = "btn-danger"`), {
    ...saveAnswers({ status: 403 }),
    expect: [element(".btn-danger")],
  }),

  passes("after a negation of something else", saying("No errors found. Saved.")),
  passes("before a negation of something else", saying("Saved, and you do not need to do anything more")),
  passes("with a warning that it is final", saying("Saved. This cannot be undone.")),
  passes("with a count of no failures", saying("12 rows saved, 0 failed")),
  passes("a negation that is itself expected", saying("No new messages"), { expect: [text("No new messages")] }),
  passes("in Japanese", saying("設定を保存しました"), { expect: [text("保存しました")] }),
  passes("in Arabic", saying("تم الحفظ بنجاح"), { expect: [text("تم الحفظ")] }),
  passes(
    "on a button that then resets",
    onClick(`go.textContent = "Copied!"; await sleep(400); go.textContent = "Copy"`, "", "Copy"),
    { expect: [text("Copied")], transient: true },
  ),
  passes(
    "on a status line that then resets",
    onClick(`line.textContent = "Saved"; await sleep(400); line.textContent = "Ready"`, "<p id=line>Ready</p>"),
    { transient: true },
  ),
  passes(
    "typed, previewed and posted",
    onClick(`await post("/api/save", note.value); say(note.value)`, MIRROR),
    posting(),
  ),
  passes("typed with words of failure and posted", onClick(`say(note.value)`, EDITOR), {
    steps: [fill("#note", "Fix the error: upload failed"), click("#go")],
    expect: [text("Fix the error")],
  }),
  passes(
    "named in a message that comes and goes",
    onClick(`await post(); say("Added " + note.value); await sleep(400); say("")`, EDITOR),
    posting(),
  ),
  passes(
    "found by a filter as it is typed",
    `<input id=q><p>Apples</p><p>Pears</p><script>q.oninput = () => document.querySelectorAll("p").forEach((p) => (p.hidden = !p.textContent.includes(q.value)))</script>`,
    { steps: [fill("#q", "Pears"), press("Enter")], expect: [text("Pears"), text("Apples", { not: true })] },
  ),
  isWronglyDoubted(
    "a rejection that was the point",
    onClick(`await post(); say("Application rejected"); add("<p>1 rejected this week</p>")`, "", "Reject"),
    { ...saveAnswers({ json: { status: "rejected" } }), expect: [text("Application rejected")] },
  ),
  passes("failed jobs that were cleared", onClick(`await post(); say("Failed jobs removed", "color:green")`), {
    expect: [text("removed")],
  }),
  isWronglyDoubted(
    "an apology beside the success",
    onClick(`await post(); say("Saved"); add("<p>Sorry, we are unable to reply at weekends.</p>")`),
  ),
  isWronglyDoubted(
    "a success that is told with 'cannot'",
    onClick(`await post(); say("Saved. This account cannot message you any more.")`),
  ),
  neverPasses(
    "a success followed by what cannot be charged",
    onClick(`await post(); say("Saved. Your card cannot be charged.")`),
  ),
  neverPasses(
    "a success followed by a lost connection",
    onClick(`await post(); say("Saved"); add("<p>Cannot reach the printer</p>")`),
  ),
  neverPasses("a success that quotes a refusal", onClick(`await post(); say('Saved: "Access denied"')`)),
  neverPasses(
    "one file's failure on a status line that moves on",
    onClick(`say("a.png was not uploaded"); await sleep(400); await post(); say("Saved")`),
  ),
];
