/** A fault of Argo Rollouts. The general rules find it; this only gives it a name. */
export interface Fault {
  upstream: number;
  title: string;
  /** The first affected release, if that is known, and the first that is not. */
  since: string | null;
  fixedIn: string | null;
  affects: string;
  /** A finding of one of these rules must show all of these signs. */
  rules: string[];
  signs: string[];
  workaround: string;
}

export const CATALOGUE: readonly Fault[] = [
  {
    upstream: 786,
    title: 'An abort counts stable pods that are not ready yet',
    since: '0.9.1',
    fixedIn: '0.9.2',
    affects: '0.9.1',
    rules: ['availability-dip'],
    signs: ['canary', 'canary-cut', 'stable-not-ready'],
    workaround: 'Run the analysis before most pods are canaries.',
  },
  {
    upstream: 780,
    title: 'Every sync of an aborted rollout rewrites abortedAt',
    since: null,
    fixedIn: '0.9.2',
    affects: 'up to 0.9.1',
    rules: ['inconsistent-status'],
    signs: ['aborted-at-moves'],
    workaround: 'Take the time of the abort from the Progressing condition.',
  },
];
