// What an address says by its words.

export const SIGN_IN_PATH = /[/-](?:log[_-]?in|sign[_-]?in|sso|sessions?\/new)(?:[/.]|$)/i;
/** Requests that rightly end at the sign-in page. */
export const SIGN_OUT_PATH = /log[_-]?o(?:ut|ff)|sign[_-]?(?:out|up)|regist|password/i;
export const ERROR_PATH = /\/(?:error|(?:access[_-]?)?denied|forbidden|unauthori[sz]ed|maintenance)(?:\.\w+)?\/?$/i;
export const ERROR_PARAMETER =
  /(?<=[?&#])(?:(?:error(?:_code)?|failed)=(?!0|false|&|$)|(?:\w+_)?(?:status|result)=(?:error|fail))[^&#]*/i;
