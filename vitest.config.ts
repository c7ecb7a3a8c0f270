import { defineConfig } from "vitest/config";
import { SlowFirst } from "./test/support/slow-first.ts";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "./test/support/build-first.ts",
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    // One more than a small machine has cores, since many tests wait.
    maxWorkers: 3,
    // More pages at once than this starve each other, and run into the service's own time limits.
    maxConcurrency: 2,
    // Loading the service anew for each file would take a tenth of the run.
    isolate: false,
    setupFiles: "./test/support/between-files.ts",
    sequence: { sequencer: SlowFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
