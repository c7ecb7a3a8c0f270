import { buildInjected } from "../../scripts/build-injected.ts";

export const setup = () => buildInjected();
