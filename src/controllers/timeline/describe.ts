// A timeline's records in words, for `logs`.
import { changesBetween } from '../../core/changes.js';
import type { RecordWords } from '../../core/controller.js';
import { type Observation, ofType } from '../../core/observation.js';
import type { Stage } from './facts.js';
import { shortId } from './stage-diff.js';

const outlineOf = ({ deployment: { status }, counters, tasks }: Stage): object => ({
  status,
  ...counters,
  task: tasks.map((task) => ({ name: shortId(task), desired: task.desired, actual: task.actual })),
});

export function describeRecord({ fact }: Observation, earlier: readonly Observation[]): RecordWords {
  if (fact.type === 'row')
    return { message: `revision ${fact.revision} ${fact.status}: ${fact.available} of ${fact.desired} available` };
  if (fact.type === 'refusal') return { message: `refused: ${fact.attempt}: ${fact.error}`, level: 'warn' };
  if (fact.type !== 'stage' && fact.type !== 'deployment') return { message: fact.type, routine: true };

  const { fromVersion, toVersion, status } = fact.deployment;
  const before = fact.type === 'stage' ? earlier.findLast(ofType('stage'))?.fact : undefined;
  const changes = fact.type === 'stage' ? changesBetween(before && outlineOf(before), outlineOf(fact)) : [status];
  const message = `deployment ${shortId(fact.deployment)} (version ${fromVersion} to ${toVersion}): ${changes.join(', ') || 'no change'}`;
  return { message, routine: !changes.length };
}
