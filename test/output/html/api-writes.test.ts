import { expect, test } from 'vitest';
import { apiWritesIn } from '../../../src/output/html/api-writes.js';
import type { ApiWrite } from '../../../src/output/html/data.js';

/** What the page says of the last of a file's records. */
function lastOf(...records: object[]): ApiWrite | undefined {
  const lines = records.map((record, i) => ({ source: 0, line: i + 1, record: i, text: JSON.stringify(record) }));
  return [...apiWritesIn(lines.slice(-1), (visit) => lines.forEach(visit)).values()][0];
}

const watched = (resourceVersion: string, status: object, entry: object = {}): object => ({
  type: 'MODIFIED',
  object: {
    kind: 'Rollout',
    metadata: { name: 'web', resourceVersion, managedFields: [{ manager: 'rollouts', time: '10:00:00', ...entry }] },
    status,
  },
});

test('compares a watched object with its version before, and names the field manager that wrote it', () => {
  expect(lastOf(watched('1', { step: 1 }), watched('2', { step: 2 }, { time: '10:00:05' }))).toMatchObject({
    title: 'modified Rollout web',
    manager: 'rollouts',
    since: 1,
    changes: [{ field: 'status.step', from: '1', to: '2' }],
  });
});

test('does not name a field manager that only lost a field', () => {
  const before = watched('1', { paused: true }, { fieldsV1: { 'f:paused': {} } });
  expect(lastOf(before, watched('2', {}))).toMatchObject({ manager: null, changes: [{ field: 'status.paused' }] });
});

test('does not compare with a later version that came first', () => {
  expect(lastOf(watched('2', { step: 2 }), watched('1', { step: 1 }))).toMatchObject({ since: null, changes: [] });
});

test('says that a write was refused', () => {
  const refused = {
    verb: 'patch',
    objectRef: { resource: 'rollouts', name: 'web' },
    requestObject: { spec: { replicas: 0 } },
    responseStatus: { code: 403, message: 'it is forbidden' },
  };
  expect(lastOf(refused)).toMatchObject({ title: 'patch rollouts web', message: 'Refused with 403: it is forbidden' });
});

test('gives an Event’s message', () => {
  expect(lastOf({ kind: 'Event', metadata: { name: 'web.1' }, message: 'Canary failed!' })?.message).toBe(
    'Canary failed!',
  );
});
