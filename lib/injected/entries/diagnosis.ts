// Loaded beside the agent, and only into a page whose layout somebody asks about.
import { accessibilityFaults, layoutFaults } from "../diagnosis/faults.ts";
import { selectorsOf, snapshot } from "../diagnosis/snapshot.ts";
import { DIAGNOSIS } from "../names.ts";

const diagnosis = { layoutFaults, accessibilityFaults, snapshot, selectorsOf };
export type Diagnosis = typeof diagnosis;

Reflect.set(globalThis, DIAGNOSIS, diagnosis);
