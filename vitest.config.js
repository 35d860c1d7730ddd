import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: '100%',
    // Some tests start real processes, which a busy machine slows down.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
