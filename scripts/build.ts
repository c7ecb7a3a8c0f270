import { buildInjected } from "./build-injected.ts";

await buildInjected();
