// The word lists that a verdict uses, apart from those of failure. Structure and colour come first; words settle what
// they leave open. The lists cover English well, and the commonest forms in some twenty other languages.
import { words } from "./word-list.ts";

export const NEGATORS = words(
  `not, \\w+n't, no, never, cannot, unable, fail(?:ed|s|ure)? to, without, none, nothing, neither, nor, non,
   (?:0|zero) (?:results?|match(?:es)?|hits), nicht, nichts, kein*, nie, pas, aucune?, jamais, rien, nada, nunca,
   ning[uú]n*, sin, não, nenhuma?, nessun*, niet, geen, inte, ikke, ej, ei, nem, nu a, nije, nebyl*,
   δεν, не, нет, ни, değil, không, chưa, tidak, belum, لم, لا, غير, לא, नहीं, 안, 못`,
  "未, 没有?, 沒有?, 无法, 無法, 不能, 不会, 不$, ไม่",
);

/** Phrases that hold a negator and deny nothing that follows. */
export const EMPTY_NEGATIONS =
  /\b(?:no|without) (?:errors?|problems?|worries|issues)\b|\bnot (?:only|to worry)\b|\bdon't worry\b|\bno\.? ?\d+/g;

/** What undoes a phrase from just behind it: "Saved: no", "保存できません". */
export const NEGATORS_AFTER = new RegExp(
  `^(?:${[
    /\s*[:=?–—-]\s*(?:no|never|false|none|not yet|nein|non|нет|否|いいえ)(?![\p{L}\p{N}]|\s+\p{L})/u,
    /\s+(?:nothing|none|nicht|नहीं)(?!\p{L})/u,
    /[\p{sc=Hiragana}出来]{0,8}(?:ません|ない|なかった|失敗)/u,
    /\s*(?:失败|失敗|不成功|未成功|不了)/u,
    /\p{sc=Hangul}{0,3}\s?(?:않|못|실패|안 )/u,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "u",
);

/** What puts a success off, or makes it only part of one. */
export const NOT_YET = words(
  `(?:will|would|shall|should|must|may|might|can|could|to|'ll) (?:\\w+ly |soon |now |then )?(?:be|get), being, getting,
   once, if, when, until, unless, before, partially, partly, almost, nearly, 0, zero, wird, werden, sera, seront, será,
   serán, будет`,
  "将, 將, 正在",
);

/** What makes a denial a stage on the way: "Not saved yet". */
export const SO_FAR = /\b(?:yet|noch nicht|pas encore|aún no|ainda não)(?!\p{L})/iu;

export const SUCCESS = words(
  `saved, success*, succeeded, sent, done, complete[d]?, created, added, updated, deleted, removed, submitted,
   published, posted, uploaded, confirmed, placed, paid, booked, applied, changed, copied, archived, cancell?ed, approved,
   received, registered, subscribed, unsubscribed, imported, exported, synced, verified, cleared, restored, scheduled,
   invited, delivered, renewed, transferred, installed, paired, trashed, moved to (?:the )?(?:trash|bin), processed, stored, recorded, charged, signed (?:in|up|out), logged (?:in|out), thanks?, welcome, gespeichert, gesendet, gelöscht, kopiert,
   erfolgreich, danke, enregistrée?s?, envoyée?s?, supprimée?s?, copiée?, succès, merci, guardad[oa]s?, enviad[oa]s?,
   eliminad[oa]s?, copiad[oa], éxito, gracias, salv[oa]s?, sucesso, salvat[oaie], inviat[oaie], opgeslagen, verzonden,
   zapisano, sparad, kaydedildi, сохран\\p{L}+, отправлен*, удал[её]н*, успешно`,
  "保存, 成功, 完了, 完成, 送信, 发送, 削除, 删除, 저장, 완료, 성공, สำเร็จ",
);

/** What makes a word of success somebody else's, a condition or an order: "Changed by another user". */
export const RESERVATION = words(
  `some(?:one|body) else, another, different, elsewhere, already, earlier, previously, meanwhile, meantime, twice, only,
   but, however, so, once, first, must, \\w+ed by(?! e?-?mail| sms| post| you\\b), (?:^|please |to )complete \\w+, anderen?, bereits,
   inzwischen, zwischenzeitlich, aber, nur, autre, déjà, mais, otr[oa], ya, pero, outr[oa], já, другим, уже`,
  "请先, 請先, 其他, 已被, 他の, 既に, すでに, 이미",
);

/** Successes that are confirmed even in the markup of an error. */
export const OUTRIGHT_SUCCESS = words(
  `success*, deleted, removed, cancell?ed, archived, cleared, trash*, unsubscribed, (?:signed|logged) out, erfolgreich, gelöscht,
   succès, supprimée?s?, éxito, eliminad[oa]s?, sucesso, успешно, удал[её]н*`,
  "成功, 削除, 删除",
);

/** In a sentence that quotes what was typed, these turn it down: "Night shift is already in the list". */
export const OBJECTION = words(
  "already, duplicate, reserved, upgrade, you (?:need|have) to, you must, bereits, déjà, ya existe, уже",
);

export const ARE_YOU_SURE = words(
  `are you (?:\\w+ )?sure, really (?:want|delete|remove), sind sie sicher, bist du sicher, wirklich, êtes.vous sûre?,
   voulez.vous vraiment, estás? segur[oa], seguro que, tem certeza, sei sicur[oa], weet (?:je|u) zeker, czy na pewno, вы уверены`,
  "确定要, 確定要, よろしいですか, 정말",
);

/** A form's rules, which it may state before anybody has broken them. */
export const RULES = /\b(?:is|are) required\b|^required$|\bmust (?:be|not|contain|have|match|include)\b/g;

/** Actions whose success is told with a word of failure. */
export const PARTICIPLES = new Map<string, string | string[]>([
  ["reject", "rejected"],
  ["decline", "declined"],
  ["deny", "denied"],
  ["refuse", "refused"],
  ["revert", "reverted"],
  ["expire", "expired"],
  ["suspend", "suspended"],
  ["block", "blocked"],
  ["lock", "locked"],
  ["abort", "aborted"],
  ["cancel", ["cancelled", "canceled", "not charged"]],
  ["reverse", "reversed"],
  ["disable", "disabled"],
  ["deactivate", "deactivated"],
]);

/** What a dashboard counts or lists: "3 failed builds", "Rejected orders", "All · Paid · Failed". */
export const TALLY =
  /^\W*\d|\b(?:failed|rejected|declined|expired|invalid) \w+s\b|\b(?:errors|failures)\b|\blast\b|\ball [·|]/;

/** An amount or a time to come, which pages set in red for emphasis: "To pay: $12.40", "Arriving in 25 min". */
export const FIGURE =
  /^(?!.*\b(?:max|min[iu]mum|limit|only|left|remaining|attempts?|tr(?:y|ies)|wait|again|lock|reset|code|status|retry))[\p{L} ]{2,30}(?:: ?\p{Sc}?[\d,]+\.\d\d\b.{0,4}| in [\d:–-]+ ?(?:s|sec|seconds?|mins?|minutes?|h|hours?|days?)?\.?)$/u;

/** The name of a view, which a caller may expect without expecting a refusal: "Failed payments". */
export const LIST_OF_FAILURES = /^(?:failed|rejected|declined|expired) (?!credentials)\w+s\b/i;

/** The label of a control that lists what went wrong. */
export const FILTER_FOR_FAILURES = /^(?:only |show )*(?:failed|errors|failures|rejected|declined|expired)\b/i;

/** The heading of an error page, as against that of a page about errors. */
export const ERROR_HEADING =
  /^\W*(?:\d{3}\b|oops|sorry|error\W*(?:\d|$))|(?:wrong|failed|declined|denied|error|found|unavailable|expired)\W*$/;

/** How a caller names work in progress, in a text or a selector. */
export const WAITING =
  /\b(?:loading|saving|sending|processing|submitting|uploading|please wait)\b|spinner|(?<!in.)progress|busy/i;

/** How a caller names each challenge, in a text, an address or a selector. */
export const CHALLENGE_NAMES = {
  second_factor:
    /verif(?:y|ication)|(?<!(?:promo|discount|coupon|gift|zip|post(?:al)?|source|qr).)\bcode\b|otp|2fa|mfa|two.?(?:factor|step)|authenticator/i,
  captcha: /captcha|robot|turnstile|human/i,
  login:
    /log(?:ged)?.?(?:out|off)|sign(?:ed)?.?(?:out|up)|log.?in|sign.?in|regist|passwor[dt]|account created|\bauth\b|anmeld|abmeld|connexion|sesi[oó]n/i,
};

export const SIGN_IN_PATH = /\/(?:log[_-]?in|sign[_-]?in|sso|sessions?\/new)(?:[/.]|$)/i;
/** Requests that rightly end at the sign-in page. */
export const SIGN_OUT_PATH = /log[_-]?o(?:ut|ff)|sign[_-]?(?:out|up)|regist|password/i;

export const ERROR_PATH = /\/(?:error|(?:access[_-]?)?denied|forbidden|unauthori[sz]ed|maintenance)(?:\.\w+)?\/?$/i;
export const ERROR_PARAMETER =
  /(?<=[?&#])(?:(?:error(?:_code)?|failed)=(?!0|false|&|$)|(?:status|result)=(?:error|fail))[^&#]*/i;

export const CONSENT_WORDS = /cookie|consent|gdpr|datenschutz/i;
/** What a cookie banner offers, and a question about a cookie recipe does not. */
export const AGREEING = /\b(?:a[ck]+[cz]?ept|ace[pi]t|accett|a?gree|allow|got it|ok\b|privacy|zustimm|akkoord)/i;
