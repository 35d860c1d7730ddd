import type { Replayer } from '../replayer.js';
export const rolloutReplayer: Replayer<null> = {
  related: () => [],
  order: (o) => [...o],
  *replay() {
    yield* [];
    return null;
  },
};
