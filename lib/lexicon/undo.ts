const UNDO =
  /(?<!\p{L})(?:undo|rückgängig(?: machen)?|annuler|annulla|deshacer|desfazer|ongedaan maken|cofnij|ångra|geri al|отменить|撤销|復原|元に戻す|실행 ?취소)\W*$/iu;

/** An Undo button, alone or at the end of its message. */
export const offersUndo = (text: string): boolean => UNDO.test(text);
