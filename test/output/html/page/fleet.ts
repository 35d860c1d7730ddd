import { HEALTHY, fileOf, logOf } from '../../../recordings.js';
import { sample } from '../browser.js';

/** The outage, and copies of a healthy Rollout in the namespaces team-1, team-2 and so on. */
export function outageAmong(copies: number): string[] {
  const start = logOf(HEALTHY).slice(0, 200);
  const healthy = Array.from({ length: copies }, (_, i) =>
    fileOf(start.map((line) => line.replaceAll('argo-canary-healthy', `team-${i + 1}`))),
  );
  return [...healthy, sample('argo/outage')];
}
