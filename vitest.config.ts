import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "./test/support/build-first.ts",
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    // One more than a small machine has cores, since many tests wait.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
