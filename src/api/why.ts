import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type ConnectOptions, connect, unusable } from '../cluster/api.js';
import type { LogOptions } from '../cluster/controller-log.js';
import { fetchWorkloads } from '../cluster/fetch.js';
import { inWords } from '../cluster/resources.js';
import { saveRun } from '../cluster/save.js';
import { InputError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { type CheckOptions, check, policyOf } from './check.js';
import { renamed } from './common/unsaved.js';
import { givenVersions } from './common/versions.js';

export interface WhyOptions extends ConnectOptions, LogOptions, Omit<CheckOptions, 'namespace' | 'since' | 'onNotice'> {
  namespace?: string;
  allNamespaces?: boolean;
  /** The folder that keeps what was fetched. */
  save?: string;
}

/** `check`, on what a cluster can tell now of the workloads that `words` name, or else of all. */
export async function why(words: readonly string[], options: WhyOptions): Promise<Report> {
  const { save, onNotice } = options;
  // An empty value is most often a variable that was not set.
  for (const flag of ['save', 'namespace', 'context'] as const)
    if (options[flag] === '') throw new InputError(`--${flag} needs a value.`);
  givenVersions(options);
  const checking = { ...options, namespace: undefined, since: undefined };
  await policyOf(checking);

  const api = connect(options);
  const namespace = options.allNamespaces ? null : (options.namespace ?? api.namespace);
  onNotice(`Reading ${inWords(namespace)} in context ${api.context}, at ${api.server}.`);
  const { workloads, files } = await fetchWorkloads(api, words, namespace, options).catch((error: unknown) => {
    throw unusable(api, error);
  });

  const parent = save ?? (await mkdtemp(join(tmpdir(), 'rollout-replay-')));
  const paths = await saveRun(files, parent);
  const folder = dirname(paths[0] as string);

  const judge = (): Promise<Report> =>
    check(paths, {
      ...checking,
      workload: words.length ? workloads : [],
      // A quiet log is no sign of the wrong file here.
      onNotice: (notice) => void (notice.startsWith(folder) || onNotice(notice)),
    });
  if (save !== undefined) {
    onNotice(`Saved to ${folder}.`);
    return judge();
  }
  try {
    return renamed(await judge(), new Map(paths.map((path, i) => [path, `${files[i]?.name} (not saved)`])));
  } finally {
    await rm(parent, { recursive: true });
  }
}
