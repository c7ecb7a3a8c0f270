// Tells a consent notice from any other text that mentions cookies.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;

const COOKIES = anyOf(`cookie kakor eväste ciastecz çerez süti(?:k|t) kolačić piškotk slapuk sīkdat küpsis témoins
  informasjonskaps куки бисквитк クッキー 쿠키 คุกกี้ कुकी עוגיות تعريف_الارتباط tracking_technolog access_information_on`);
const USES =
  anyOf(`\\bus(?:e|es|ed|ing|a|an|amos|iamo|o)\\b \\bstore \\bset\\b \\bplace utili[sz] verwend nutz setz gebruik
  använd bruger bruker käyt używa korzyst použív použit folos használ kullan menggunakan sử_dụng использ використ χρησιμοπ
  使用 利用 사용 ใช้ उपयोग משתמש ستخدم`);
const WEB =
  anyOf(`\\bsit(?:e|io|o)\\b web seite brows naviga navega exp[eé]rien erfahrung erlebnis esperienza ervaring upplev
  privac privat datenschutz confidentialit consent einwillig zustimm toestemming samty analy traffic trafic advert \\bads\\b
  werbung publici pubblici track personali necess essential notwendig polic pol[ií]ti stron sivust сайт サイト 网站 網站 사이트
  เว็บ साइट אתר موقع 体验 體驗`);

export const MENTIONS_COOKIES = new RegExp(COOKIES, "iu");
const USES_COOKIES = new RegExp(`${USES}[^.!?]{0,80}${COOKIES}|${COOKIES}[^.!?]{0,60}${USES}`, "iu");
const WE_USE_COOKIES = new RegExp(
  `${anyOf("we wir nous wij vi my мы 我们 我們 usamos utilizamos utilizziamo usiamo używamy")} ?\\S*? ?${COOKIES}`,
  "iu",
);
const ABOUT_THE_WEB = new RegExp(WEB, "iu");
const ABOUT_FOOD = /\b(?:bak(?:e|ed|ing|ery)|recipe|dough|oven|chocolate|butter|flour|rezept|recette|receta)/i;
const DESTROYS = /^\W*(?:delete|clear|remove|reset|sign out|log out)\b/i;

const REFUSALS = anyOf(`reject decline deny refuse disagree opt.out no,?_thanks (?:do_not|don.t)_(?:accept|allow|agree)
  without_accepting necessary essential required_only ablehnen notwendige essenzielle refuser rejeter sans_accepter nécessaires
  rechazar necesarias rifiuta necessari rejeitar recusar weiger noodzakelijk avvisa neka afvis avslå hylkää odrzu odmítn
  reddet отклон отказ відхил 拒否 拒绝 拒絕 거부 ปฏิเสธ رفض`);
const ASSENTS =
  anyOf(`accept agree allow consent \\bok(?:ay)?\\b got_it underst continue close dismiss fine sure ^[×✕✖x]$
  akzept zustimm einverstanden verstanden schlie accord compris fermer acept entend cerrar accett capito chiudi aceit akkoord
  godk hyväks akcept zgadzam rozum souhlas elfogad kabul setuju đồng_ý прин соглас понятно хорошо прийн αποδοχ 同意 接受 承諾 閉じる
  知道 동의 수락 확인 ยอมรับ स्वीकार אישור موافق قبول`);
const REFUSES = new RegExp(REFUSALS, "iu");
const ANSWERS = new RegExp(`${REFUSALS}|${ASSENTS}`, "iu");
/** "Reject and subscribe" leads to a checkout. */
const COSTS = /subscri|abonn|suscri|\bpay|€|\$|£/i;
/** A note that asks nothing has at most a link to the policy. */
const READS_ON = /^$|more|mehr|plus|más|cookie|priva|policy/i;
const LONGEST_NOTE = 300;
const LONGEST_LABEL = 50;

export const isAnswer = (label: string): boolean => label.length <= LONGEST_LABEL && ANSWERS.test(label);
export const isRefusal = (label: string): boolean => isAnswer(label) && REFUSES.test(label) && !COSTS.test(label);

/** `labels` are those of its controls; `named` says that its own markup calls it a consent banner. */
export function asksForConsent(text: string, labels: string[], named: boolean): boolean {
  if (!MENTIONS_COOKIES.test(text) || DESTROYS.test(text)) return false;
  const answers = labels.filter(isAnswer);
  const aboutTheWeb = ABOUT_THE_WEB.test(text);
  if (ABOUT_FOOD.test(text) && !(aboutTheWeb && USES_COOKIES.test(text))) return false;
  const declaresUse = USES_COOKIES.test(text) && (aboutTheWeb || WE_USE_COOKIES.test(text));
  if (named) return declaresUse || answers.length > 0;
  if (answers.length === 0)
    return declaresUse && text.length < LONGEST_NOTE && labels.every((label) => READS_ON.test(label));
  const offersChoice = answers.some(
    (label) => MENTIONS_COOKIES.test(label) || /^(?:reject|accept|allow) all$/i.test(label),
  );
  return declaresUse || offersChoice;
}
