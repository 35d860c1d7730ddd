// Replays the controller's log: one snapshot for each sync, and one before it where a user had written to the Rollout.
//
// A log states little outright. It has no spec, no pods and no users' writes: only what each sync did, and a merge
// patch of the status. So the replay has three stages, each of which looks at a whole window of the log.
//
// 1. Assemble syncs (assemble.ts). Lines are grouped into one record for each sync. An Event is logged twice, once in place
//    and once later by another thread, so the copies are paired and the late one is dropped. A sync that
//    only repeats the one before is folded into it (repeats.ts). A sync that lacks its status is marked (flaws.ts), and
//    the log is cut wherever whole syncs are missing (holes.ts). Each part then goes through the next stages alone.
//
// 2. Estimate the state that each sync read (estimate.ts). These passes are heuristics, and ask no model:
//      opening.ts         what stood before the first line, from what later lines give away
//      versions.ts        which releases word their lines so
//      statuses.ts        the patches folded, with the users' writes that they imply
//      replicas.ts        bounds on spec.replicas, from conditions and counters
//      sizes.ts           each ReplicaSet's size, from the resizes
//      step-lists.ts      the steps, which the log names as they end
//      run-phases.ts      how each analysis stood
//      pod-allocation.ts  whose the available pods were. The status has only their sum, so a Viterbi search with a
//                         beam finds the allocation that needs the fewest pods lost without a scale-down.
//
// 3. Infer the spec (inference.ts). Each setting that is still unknown is a variable with a few candidate values
//    (variables.ts). Each decision in the log is a constraint: `reconcile` must make it from the estimated state. So is
//    each idle sync, where `reconcile` must hold still (constraints.ts). Max-CSP finds the assignments that fail the
//    fewest constraints. A decision is reproduced only if every assignment that best fits the other constraints gives
//    it, so that no decision vouches for itself. A manifest is one more hypothesis, which the log can overrule
//    (hypotheses.ts). The best assignments together bound the floor and the ceiling (bounds.ts).
//
// Stage 2 is kept apart from stage 3 because a faithful model explains a faulty release perfectly: the pods that a
// scale-down cost (pods.ts) have to be counted without asking whether the model approves of it.
import { partsOf } from '../../../core/observation.js';
import { UNKNOWN } from '../../../core/range.js';
import type { RolloutSnapshot } from '../snapshot.js';
import { assembleSyncs } from './assemble.js';
import { type Sources, estimateState } from './estimate.js';
import { markFlaws } from './flaws.js';
import type { KindsOfLine } from './gaps.js';
import { markHoles, markUnexplained, markUnseenRetries, splitAtHoles } from './holes.js';
import { inferSpec } from './inference.js';
import { asidesIn } from './remarks.js';
import { foldRepeats } from './repeats.js';
import { type RunState, emitRun } from './snapshots.js';
import { type Statements, noStatements } from './statements.js';
import type { Sync, SyncLine } from './sync.js';
import { versionsOf } from './versions.js';

/** The lines of the Rollout's syncs, those that are only told, and what kinds there are. */
function sortLines(lines: readonly SyncLine[]): {
  own: SyncLine[];
  remarks: SyncLine<'remark'>[];
  present: KindsOfLine;
} {
  const own: SyncLine[] = [];
  const remarks: SyncLine<'remark'>[] = [];
  const analyses = new Set<string>();
  let echoes = false;
  for (const line of lines) {
    const { type, aside, copy } = line.fact;
    if (!aside) own.push(line);
    if (type === 'remark') remarks.push(line as SyncLine<'remark'>);
    else if (type === 'run-synced') analyses.add(partsOf(line.subject).name);
    echoes ||= copy === 'echo';
  }
  return { own, remarks, present: { analyses, echoes } };
}

export interface LogState {
  stated: Statements;
  run: RunState | null;
}

export function logSnapshots(
  lines: readonly SyncLine[],
  sources: Sources,
  carried: LogState | null,
  onSnapshot: (snapshot: RolloutSnapshot) => void,
): LogState {
  const { process, release } = sources;
  const state = carried ?? { stated: noStatements(), run: null };
  const { own, remarks, present } = sortLines(lines);
  // With no line of its own, the Rollout still needs a frame to tell the others in.
  const syncs = assembleSyncs(own.length ? own : remarks);
  markFlaws(syncs, () =>
    release ? syncs.map(() => release) : versionsOf(syncs, process, state.run?.estimate.versions ?? UNKNOWN),
  );
  markHoles(syncs, state.stated);

  const folded = foldRepeats(syncs);

  function replay(run: readonly Sync[], mayHaveHoles: boolean): void {
    let followsHole = run[0]?.flaw?.kind === 'hole';
    const before = followsHole ? null : state.run;
    const { views, opening } = estimateState(run, sources, before?.estimate ?? null);
    const inference = inferSpec(views, sources.spec, sources.explains);
    if (mayHaveHoles && inference.diverges) {
      const isPatchLost = markUnseenRetries(views);
      if (isPatchLost || markUnexplained(run, inference.decisionsAt)) {
        for (const part of splitAtHoles(run)) replay(part, isPatchLost);
        return;
      }
    }
    const asides = run.at(-1) === folded.at(-1) ? asidesIn(remarks) : [];
    state.run = emitRun({ views, opening, inference, present, asides }, sources, before, (snapshot) => {
      onSnapshot(followsHole ? { ...snapshot, sourceBoundary: true } : snapshot);
      followsHole = false;
    });
  }

  for (const run of splitAtHoles(folded)) replay(run, true);
  return state;
}
