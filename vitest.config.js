import { defineConfig } from 'vitest/config';

// Some tests start real processes, which a busy machine slows down.
export default defineConfig({ test: { include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 } });
