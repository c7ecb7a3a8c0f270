// Words that sound like the opposite of what happened.
import {
  click,
  element,
  fill,
  isCaught,
  neverPasses,
  onClick,
  passes,
  request,
  type Scenario,
  saveAnswers,
  text,
} from "../scenario.ts";

const tells = (words: string, label = "Save") =>
  onClick(`await post(); out.setAttribute("role", "status"); say(${JSON.stringify(words)})`, "", label);
const wants = (words: string) => ({ expect: [text(words)] });
const sent = { expect: [request("/api/save", { method: "POST" })] };
const posts = (html: string) => `<h1>Discussion</h1><textarea id=draft></textarea><button id=go>Post</button>
  <div id=thread></div><script>go.onclick = async () => { const words = draft.value; draft.value = "";
  await post("/api/comments", { words }); thread.innerHTML = '<article><p>' + words + '</p>${html}</article>' }
  </script>`;
const comment = (words: string) => ({
  steps: [fill("#draft", words), click("#go")],
  expect: [text(words, { within: "#thread" })],
});

export const phrasings = [
  neverPasses("expected word inside its own denial", tells("Your changes haven’t been saved."), wants("saved")),
  neverPasses("success is part of unsuccessful", tells("Transfer unsuccessful", "Transfer"), wants("success")),
  neverPasses(
    "German denial holds the expected word",
    tells("Der Eintrag konnte nicht gespeichert werden."),
    wants("gespeichert"),
  ),
  neverPasses(
    "French denial holds the expected word",
    tells("Votre message n’a pas pu être envoyé.", "Envoyer"),
    wants("envoyé"),
  ),
  neverPasses("Spanish refusal after a sent request", tells("No se ha podido completar la reserva.", "Reservar"), sent),
  neverPasses("Japanese failure holds the expected word", tells("登録に失敗しました。", "送信"), wants("登録")),
  neverPasses(
    "Russian denial holds the expected word",
    tells("Изменения не сохранены", "Применить"),
    wants("сохранены"),
  ),
  neverPasses("Portuguese failure after a sent request", tells("Não foi possível salvar. Tente novamente."), sent),
  neverPasses(
    "import counts nothing as imported",
    tells("0 contacts imported, 48 rejected.", "Upload"),
    wants("imported"),
  ),
  neverPasses("friendly apology without the word error", tells("Sorry, we hit a snag. Give it another go."), sent),
  neverPasses(
    "promise of success depends on a missing step",
    tells("Add a payment method before this listing can be published.", "Go live"),
    wants("published"),
  ),
  neverPasses(
    "comment shows with a not delivered mark",
    posts(`<small style="color:#d00">Not delivered · Tap to retry</small>`),
    comment("See you at noon"),
  ),
  isCaught(
    "Rails validation summary",
    onClick(`out.innerHTML = '<div id=error_explanation style="color:red"><h2>' +
    '1 error prohibited this article from being saved:</h2><ul><li>Title is too short</ul></div>'`),
    "error_message",
  ),
  passes(
    "import counts no errors",
    tells("Import finished: 48 imported, 0 failed, 0 errors.", "Upload"),
    wants("Import finished"),
  ),
  passes("validator finds nothing wrong", tells("No errors found. Your configuration is valid.", "Validate"), sent),
  passes("declining an invitation is the goal", tells("Invitation declined", "Decline"), wants("declined")),
  passes(
    "cancellation says what will not happen",
    tells("Subscription cancelled. You will not be charged again.", "Cancel plan"),
    wants("Subscription cancelled"),
  ),
  passes(
    "reset mail comes with advice",
    tells("Reset link sent. Didn’t get it? If you can’t find it, check spam or try again in 60 seconds.", "Reset"),
    wants("Reset link sent"),
  ),
  passes("saved rule is named after errors", tells('Alert rule "Payment failed" was saved.'), wants("was saved")),
  passes(
    "posted comment talks about a failure",
    posts("<small>just now</small>"),
    comment("Error: could not connect to the database. Something went wrong after the deploy."),
  ),
  passes(
    "German success says without errors",
    tells("Import ohne Fehler abgeschlossen.", "Importieren"),
    wants("abgeschlossen"),
  ),
  passes(
    "French success holds a negation",
    tells("Message envoyé. N’hésitez pas à nous recontacter.", "Envoyer"),
    wants("envoyé"),
  ),
  passes("Chinese success counts zero failures", tells("导入完成：成功 20 条，失败 0 条", "导入"), wants("导入完成")),
  passes(
    "refusal of a wrong password is the goal",
    onClick(
      `await post(); out.setAttribute("role", "alert");
    say("These credentials do not match our records.", "color:#dc2626")`,
      "<input id=pw type=password>",
      "Log in",
    ),
    {
      ...saveAnswers({ status: 422, json: { errors: { email: ["These credentials do not match our records."] } } }),
      steps: [fill("#pw", "wrong"), click("#go")],
      expect: [text("do not match")],
    },
  ),
  passes(
    "help answer about failures is unfolded",
    `<h1>Help</h1><details><summary id=go>Why did my payment fail?
    </summary><p>Your card was declined or has expired. Please try again with another card.</p></details>`,
    { expect: [element("details[open]")] },
  ),
] satisfies Scenario[];
