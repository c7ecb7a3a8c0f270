// Chooses the words that a text is read by. A word of failure in one language is a name in another.
import { ENGLISH, ENGLISH_GLUE } from "./english.ts";
import { OTHER_LANGUAGES } from "./other-languages.ts";
import { type Vocabulary, words } from "./word-list.ts";

export type Lexicon = Record<Exclude<keyof Vocabulary, "unspaced">, RegExp>;

const NEAREST: Record<string, string> = { no: "da", nb: "da", nn: "da", sk: "cs", ms: "id" };
const compiled = new Map<string, Lexicon>();

/** English, with the page's language. Many a page declares none, or English by default, and is then read in any. */
export function lexiconFor(folded: string, pageLanguage = "en"): Lexicon {
  const english = lexiconOf("en");
  if (ENGLISH_GLUE.test(folded) || english.successes.test(folded)) return english;
  const language = NEAREST[pageLanguage] ?? pageLanguage;
  return lexiconOf(Object.hasOwn(OTHER_LANGUAGES, language) ? language : "any");
}

function lexiconOf(language: string): Lexicon {
  const known = compiled.get(language);
  if (known) return known;
  const others = Object.entries(OTHER_LANGUAGES).filter(([code]) => language === code || language === "any");
  const all = [ENGLISH, ...others.map(([, vocabulary]) => vocabulary)];
  // The edges of a word are slow to compile, so all lists that need them share one pair.
  const join = (...lists: (keyof Lexicon)[]) =>
    [...Map.groupBy(all, ({ unspaced }) => unspaced)]
      .flatMap(([unspaced, group]) => {
        const list = group.flatMap((each) => lists.flatMap((name) => each[name]?.trim() || [])).join(", ");
        return list ? words(list, unspaced).source : [];
      })
      .join("|");
  const lexicon = {
    negators: new RegExp(join("negators"), "u"),
    successes: new RegExp(join("successes"), "u"),
    notices: new RegExp(join("notices"), "u"),
    failures: new RegExp(join("failures", "notices"), "u"),
    harmless: new RegExp(join("harmless"), "gu"),
  };
  compiled.set(language, lexicon);
  return lexicon;
}
