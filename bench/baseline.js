// The release that today's code is timed against, built from git.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const BASELINE = '5d0196e';

/** Returns the path of its command. */
export function buildBaseline(folder) {
  const checkout = join(folder, 'baseline');
  execFileSync('git', ['clone', '--quiet', '--no-checkout', '.', checkout]);
  const inCheckout = (program, ...args) => execFileSync(program, args, { cwd: checkout, stdio: 'pipe' });
  inCheckout('git', 'checkout', '--quiet', BASELINE);
  inCheckout('npm', 'ci');
  return join(checkout, 'dist/cli.js');
}
