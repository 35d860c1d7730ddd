import { join } from 'node:path';
import { type ConnectOptions, connect } from '../cluster/api.js';
import { inWords } from '../cluster/resources.js';
import type { Report } from '../core/report.js';
import { inScratchFolder } from '../store/folder.js';
import { check, policyOf } from './check.js';
import { keepLooking } from './common/live.js';
import { reachOf, startRecorder } from './common/recorder.js';
import { inScope } from './common/scope.js';
import { renamed } from './common/unsaved.js';
import { givenVersions } from './common/versions.js';
import type { LiveCheckOptions } from './follow.js';

export interface WatchOptions extends ConnectOptions, Omit<LiveCheckOptions, 'namespace'> {
  /** Keeps the recording. */
  out?: string;
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  onNotice: (notice: string) => void;
}

const UNSAVED = 'recording (not saved)';

/** Tells of what happens in a cluster until it is interrupted, and then checks all that it saw. */
export async function watch(options: WatchOptions): Promise<Report> {
  if (options.out !== undefined) return watchInto(options.out, options.out, options);
  return inScratchFolder(async (folder) => {
    const out = join(folder, 'recording.jsonl.gz');
    return renamed(await watchInto(out, UNSAVED, options), new Map([[out, UNSAVED]]));
  });
}

async function watchInto(out: string, label: string, options: WatchOptions): Promise<Report> {
  const { interrupt, onEvent, onNotice } = options;
  const checking = { ...options, namespace: undefined };
  givenVersions(options);
  const policy = await policyOf(checking);
  const api = connect(options);
  const reach = reachOf(api, options);
  const recorder = await startRecorder(
    api,
    { ...options, out, label, reach, policy, inScope: (id) => inScope(id, checking) },
    interrupt,
  );
  onNotice(`Watching ${inWords(reach.namespace)} in context ${api.context}, at ${api.server}, until Ctrl-C.`);
  try {
    (await recorder.look()).events.forEach(onEvent);
    if (!recorder.engine.workloads().length)
      onNotice('There is no such workload yet. If there should be, check the name and the namespace.');
    await keepLooking(async () => (await recorder.look()).events.forEach(onEvent), interrupt);
  } finally {
    (await recorder.stop()).forEach(onEvent);
  }
  await recorder.file.end({ reason: 'interrupted', trouble: null, waiting: [] });
  return check([out], checking);
}
