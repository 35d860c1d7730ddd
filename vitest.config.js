import { defineConfig } from 'vitest/config';

const SYSTEM = 'test/**/*.system.test.ts';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    // A busy machine must not fail a test.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // The files share their modules, which then load and warm up once. So none may mock a module.
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [SYSTEM], isolate: false } },
      { extends: true, test: { name: 'system', include: [SYSTEM] } },
    ],
  },
});
