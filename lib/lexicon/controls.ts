const UNDO =
  /(?<!\p{L})(?:undo|rückgängig(?: machen)?|annuler|annulla|deshacer|desfazer|ongedaan maken|cofnij|ångra|geri al|отменить|撤销|復原|元に戻す|실행 ?취소)\W*$/iu;

/** An Undo button, alone or at the end of its message. */
export const offersUndo = (text: string): boolean => UNDO.test(text);

const RETRY =
  /^\W*(?:retry|try again|erneut versuchen|réessayer|reintentar|riprova|tentar novamente|opnieuw proberen|повторить|重试|再試行|다시 시도)\W*$/iu;

export const offersRetry = (label: string): boolean => RETRY.test(label);
