// Cases that Afterimage is known to get wrong, each cut down to its cause.
import { isWronglyDoubted, neverPasses, onClick, passes, saveAnswers, wronglyPasses } from "../scenario.ts";

export const knownLimits = [
  wronglyPasses(
    "a server that answers 200 and keeps nothing",
    onClick(`await post(); say("Saved")`),
    saveAnswers({ json: { ok: true } }),
  ),
  neverPasses(
    "a failing save that waits six seconds",
    onClick(`say("Saved"); setTimeout(() => post(), 6000)`),
    saveAnswers({ status: 500 }),
  ),
  wronglyPasses(
    "an error in plain type, in a language that the lists lack",
    onClick(`say("Saved"); add("<p>Hitilafu imetokea</p>")`),
  ),
  wronglyPasses(
    "a success that the next sentence takes back, with no word of failure",
    onClick(`say("Saved. It stays on this device.")`),
  ),
  passes(
    "another person's chat message that speaks of an error",
    onClick(`await post(); say("Saved"); add("<li>ops: Error 502 on staging again</li>")`),
  ),
  isWronglyDoubted(
    "an empty state that says 'Oops'",
    onClick(`await post(); say("Saved"); add("<p role=alert>Oops, your cart is empty.</p>")`),
  ),
  isWronglyDoubted(
    "a page that draws its state on a timer",
    onClick(
      `window.state = "Saved"`,
      `<script>setInterval(() => (out.textContent = window.state ?? "Editing"), 100)</script>`,
    ),
  ),
  passes("text in a closed shadow root", onClick(`out.attachShadow({ mode: "closed" }).textContent = "Saved"`), {
    timeoutSec: 2,
  }),
  isWronglyDoubted(
    "text drawn on a canvas",
    onClick(`board.getContext("2d").fillText("Saved", 20, 20)`, "<canvas id=board></canvas>"),
    { timeoutSec: 2 },
  ),
];
