// Reading what `why` saved, from one run or from several.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { RECORDINGS, checkLines, linesIn } from '../recordings.js';

function listedIn(recording: string) {
  const read = (file: string): string => linesIn(join(RECORDINGS, recording, file)).join('\n');
  const objects: any[] = [...parse(read('objects.yaml.gz')).items, ...JSON.parse(read('events.json.gz')).items];
  const end = Date.parse(
    read('objects.yaml.gz')
      .match(/\d{4}-\d\d-\d\dT[\d:]{8}Z/g)
      ?.sort()
      .at(-1) ?? '',
  );
  const { namespace, name } = objects.find(({ kind }) => kind === 'Deployment').metadata;
  /** The lines of a run that many minutes after the recording. */
  const runAfter = (minutes: number, listed = objects): string[] => {
    const at = new Date(end + minutes * 60_000).toISOString();
    return [
      { apiVersion: 'rollout-replay', kind: 'Listing', at, workloads: [`Deployment/${namespace}/${name}`] },
      ...listed.map((object) => ({ type: 'ADDED', arrived: at, listed: true, object })),
    ].map((line) => JSON.stringify(line));
  };
  return { objects, runAfter };
}

const stallsIn = async (lines: string[]) =>
  (await checkLines(lines)).workloads[0]?.findings
    .filter(({ rule }) => rule === 'stalled')
    .map(({ facts }) => Math.floor(Number(facts.seconds) / 300) * 5);

test.each(['readiness-probe', 'quota', 'unschedulable'])(
  'tells how long %s has held an update, once',
  async (reason) => {
    const { runAfter } = listedIn(`deploy-blocked-${reason}`);
    expect(await stallsIn(runAfter(45))).toEqual([45]);
    expect(await stallsIn([5, 25, 45].flatMap((minutes) => runAfter(minutes)))).toEqual([45]);
  },
);

test('does not stretch a wait to the run that no longer finds it', async () => {
  const { objects, runAfter } = listedIn('deploy-blocked-readiness-probe');
  const paused = objects.map((each) =>
    each.kind === 'Deployment' ? { ...each, spec: { ...each.spec, paused: true } } : each,
  );
  expect(await stallsIn([...runAfter(1), ...runAfter(45, paused)])).toEqual([]);
});

test('forgets the pods that a later run lacks, and keeps the Events of those that it has', async () => {
  const { objects, runAfter } = listedIn('deploy-blocked-liveness-probe');
  const earlier = objects
    .filter(({ kind }) => kind !== 'Event')
    .map((each) => {
      const { name, uid } = each.metadata;
      return each.kind === 'Pod' ? { ...each, metadata: { ...each.metadata, name: `${name}x`, uid: `${uid}x` } } : each;
    });
  const [alone] = (await checkLines(runAfter(10))).workloads;
  const [both] = (await checkLines([...runAfter(5, earlier), ...runAfter(10)])).workloads;
  expect(both?.health).toEqual(alone?.health);
  expect(both?.health.blocker?.reason).toBe('liveness-probe');
  expect(both?.updates).toHaveLength(1);
});
