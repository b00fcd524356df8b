import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";
import { extension } from "./extension.config.ts";

export default defineConfig({
  base: "./",
  plugins: [svelte(), extension()],
  build: {
    // The WebKit of macOS 13.0.
    target: "safari16",
    emptyOutDir: true,
    modulePreload: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "logic", include: ["tests/logic/*.test.ts"], testTimeout: 60_000 },
      },
      ...["browser", "benchmarks"].map((name) => ({
        test: {
          name,
          include: [`tests/${name}/*.test.ts`],
          globalSetup: "tests/browser/build.ts",
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000 } },
        },
      })),
    ],
  },
});
