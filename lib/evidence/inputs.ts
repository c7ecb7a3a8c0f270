import type { Input } from "../contract/evidence.ts";

export const opensPage = ({ action }: Input): boolean => /^(?:navigate|reload|back|tab|close_tab)$/.test(action);
