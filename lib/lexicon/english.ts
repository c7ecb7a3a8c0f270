import { type Vocabulary, words } from "./word-list.ts";

export const ENGLISH: Vocabulary = {
  negators: `not, \\w+n't, no, never, cannot, unable, fail(?:ed|s|ure)? to, without, none, nothing, neither, nor,
      (?:0|zero) (?:results?|match(?:es)?|hits)`,
  successes: `saved, success*, succeeded, sent, done, complete[d]?, created, added, updated, deleted, removed,
      submitted, published, posted, uploaded, confirmed, placed, paid, booked, applied, changed, copied,
      archived, cancell?ed, approved, received, registered, subscribed, unsubscribed, imported, exported,
      synced, verified, cleared, restored, scheduled, invited, delivered, renewed, transferred, installed,
      trashed, moved, processed, stored, recorded, charged, signed (?:in|up|out), logged (?:in|out),
      thanks?, welcome`,
  notices: `something(?:'s| has)? (?:went|gone) wrong, an? (?:unexpected )?error (?:has )?occurred,
      please try again, ^error:, ^(?:404\\W+)?page not found,
      ^(?:fatal error|parse error|warning): .* on line \\d+, \\w+exception:, ^traceback,
      we (?:could(?: not|n't)|were unable to|weren't able to|hit a snag|ran into an? \\w+),
      ^(?:unable|failed) to, could(?: not|n't) be (?:saved|sent|processed|completed),
      0 (?:out )?of \\d+ (?:\\w+ ){0,2}(?:imported|uploaded|sent|saved|processed|updated|deleted),
      your [\\w ]{1,30} (?:could(?: not|n't) be|was (?:not|declined|rejected)|were not|(?:has )?failed),
      your [\\w ]{1,30} ha(?:s|ve)(?: not|n't) been (?:saved|sent|submitted|stored),
      you (?:do not|don't) have (?:the )?(?:permission|access), ^sorry\\W (?:we|you|this|that),
      ^(?:could(?: not|n't)|can(?:not|'t)) (?:save|load|send|update|delete|create|reach|connect),
      ^(?:invalid|incorrect|wrong) (?:\\w+ or )?(?:password|credentials),
      (?:was|were|been) (?:changed|modified|updated|edited|saved|deleted) (?:by (?:someone else|another \\w+)|in another \\w+|since you),
      (?:someone else|another user) (?:has |just )*(?:changed|modified|updated|edited|saved|deleted)`,
  failures: `errors?, fail(?:ed|ure|s)?, invalid, incorrect, wrong, denied, declined, rejected, refused,
      forbidden, unauthori[sz]ed, unsuccessful*, expired, timed out, unavailable, unable to,
      could(?: not|n't), can(?: ?not|'t), did(?: not|n't) (?:work|go through|match|save),
      do(?:es)?(?: not|n't) (?:match|exist|look (?:right|valid)),
      not (?:found|possible|recogni[sz]ed|accepted|allowed|permitted|valid|available|authori[sz]ed|supported|eligible),
      (?:is|are) required, ^required$, must (?:be|not|contain|have|match|include),
      already (?:exists|taken|in (?:use|the|your)|registered|used|booked), too (?:many|short|long|large|big|weak|late),
      unsupported, try again, ^retry$, w?h?oops, uh.oh, (?:a|was a) problem, (?:was|is) an issue,
      out of stock, insufficient, (?:limit|quota) (?:exceeded|reached),
      (?:reached|exceeded|over) (?:your|the) (?:\\w+ ){0,2}(?:limit|quota|maximum),
      no (?:permission|access|connection|internet), (?:not|\\w+n't) have (?:the )?(?:permission|access),
      not enough, sold out, fully booked, no longer (?:available|valid|exists|accept\\w+), conflicts with,
      (?:stopped|not) responding,
      (?:is|was|been) (?:locked|blocked|suspended|aborted|taken|read.only), already been \\w+, exceeds,
      (?:enter|provide) a valid, (?:is|are)n't (?:valid|available|allowed|eligible),
      (?:problem|trouble) \\w+ing, ^sorry(?! to see), ^unfortunately, timeout, (?:are|'re) offline,
      connection (?:lost|problem), rolled back, reverted, conflict, bad (?:request|gateway), exception,
      interrupted, unreachable, server (?:is )?(?:down|busy),
      waiting for (?:an? |the )?(?:connection|network), ^duplicate (?:entry|key|value),
      your account (?:is|has been) (?:disabled|deactivated),
      (?:payment|upload|transaction) (?:was |has been )?(?:cancell?ed|reversed),
      only \\d+ (?:out )?of \\d+ (?:\\w+ ){0,2}(?:\\w+ed|sent)`,
  harmless: `
      (?:no|0|zero|without) (?:\\w+ )?(?:errors?|fail\\w*|problems?|issues|worries|conflicts?|rejected|invalid),
      (?:errors?|fail\\w*|rejected|invalid)\\W{1,3}(?:0|none), not (?:only|to worry), don't worry,
      no\\.? ?\\d+, (?:can(?: ?not|'t)) be (?:undone|reversed|recovered|restored),
      (?:if|in case|whenever) [^.!?]*, (?:errors?|conflicts?) (?:resolved|fixed|cleared),
      report (?:an? |this )?(?:error|problem), ^(?:failed|declined|rejected) \\w{3,}s`,
};

/** Words that no other language of ours has. */
export const ENGLISH_GLUE = words("the, your?, been, have, were, with, and, this, from");

/** What puts a success off, or makes it only part of one. */
export const NOT_YET = words(
  `(?:will|would|shall|should|must|may|might|can|could|to|'ll) (?:\\w+ly |soon |now |then )?(?:be|get), being, getting,
   once, if, when, until, unless, before, partially, partly, almost, nearly, 0, zero`,
);

/** What makes a word of success somebody else's, a condition or an order: "Changed by another user". */
export const RESERVATION = words(
  "some(?:one|body) else, another, elsewhere, already, only, but, however, first, must, (?:^|please |to )complete \\w+",
);
