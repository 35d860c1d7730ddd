// Audit logs as collectors and managed clusters leave them.
import fc from 'fast-check';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { OUTAGE, RECORDINGS, checkLines, fileOf, linesIn, logOf, logPath, screenOf, shifted } from '../recordings.js';

const auditOf = (recording: string) => linesIn(join(RECORDINGS, recording, 'audit.jsonl.gz'));
const findingsOf = (report) => report.workloads.flatMap(({ findings }) => findings);
const errorsOf = (report) => findingsOf(report).filter(({ severity }) => severity === 'error');

const atLevel = (lines: string[], levelOf: (event) => string) =>
  lines.map((line) => {
    const event = JSON.parse(line);
    const level = levelOf(event);
    if (level !== 'RequestResponse') delete event.responseObject;
    if (level === 'Metadata') delete event.requestObject;
    return JSON.stringify({ ...event, level });
  });

/** Kubernetes' reference policy: kubelets' statuses without their result, and custom resources at `custom`. */
const managed = (lines: string[], custom = 'Metadata') =>
  atLevel(lines, ({ objectRef, user }) => {
    if (objectRef.subresource === 'status' && user.username.startsWith('system:node')) return 'Request';
    return objectRef.apiGroup === 'argoproj.io' ? custom : 'RequestResponse';
  });

describe.each(['argo-abort-retry-v1.9.1', 'deploy-rollback'])('%s', (recording) => {
  const lines = auditOf(recording);
  const neverFails = (damaged: fc.Arbitrary<string[]>) =>
    fc.assert(
      fc.asyncProperty(damaged, async (log) => void expect(errorsOf(await checkLines(log))).toEqual([])),
      { seed: 18, numRuns: 10, endOnFailure: true },
    );
  const position = fc.nat(lines.length - 1);

  test('lost records never fail it', () =>
    neverFails(
      fc.array(position, { maxLength: 5, size: 'max' }).map((lost) => lines.filter((_, i) => !lost.includes(i))),
    ));

  test('a repeated batch never fails it', () =>
    neverFails(position.map((from) => lines.toSpliced(from + 40, 0, ...lines.slice(from, from + 20)))));

  test('no audit policy fails it', () => {
    const level = fc.constantFrom('Metadata', 'Request', 'RequestResponse');
    const policy = fc.record({ pods: level, replicasets: level, others: level });
    return neverFails(
      policy.map((levels) => atLevel(lines, ({ objectRef }) => levels[objectRef.resource] ?? levels.others)),
    );
  });

  test('pods turn ready by their kubelets’ patches alone', async () => {
    const report = await checkLines(managed(lines, 'RequestResponse'));
    expect(report).toMatchObject({ verdict: 'pass', workloads: [{ availabilityFrom: 'pods', findings: [] }] });
  });
});

test('a Rollout whose writes have no body is judged by its ReplicaSets, and the log is asked for', async () => {
  const report = await checkLines(managed(auditOf('argo-abort-retry-v1.9.1')));
  expect(report.workloads[0]?.updates.at(-1)).toMatchObject({ revision: '2', outcome: 'completed' });
  expect(screenOf(report)).toContain('Add the controller’s log');
});

describe('a second source never removes an error that the log proves', () => {
  const audit = auditOf(OUTAGE);
  const provesTheDip = async (...paths: string[]) => {
    expect(errorsOf(await check(paths))).toMatchObject([{ rule: 'availability-dip', cause: 'controller' }]);
  };

  test('a managed cluster’s audit log', () => provesTheDip(logPath(OUTAGE), fileOf(managed(audit))));

  test.each([-30, 2])('an audit log beside a log whose clock is off by %d s', (seconds) =>
    provesTheDip(fileOf(shifted(logOf(OUTAGE), seconds)), fileOf(audit)),
  );

  test('any beginning of an audit log', () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: audit.length }), (end) =>
        provesTheDip(logPath(OUTAGE), fileOf(audit.slice(0, end))),
      ),
      { seed: 18, numRuns: 10, endOnFailure: true },
    ));
});

test('one write is told with its author', async () => {
  const scale = auditOf('deploy-rollback').find((line) => JSON.parse(line).objectRef.resource === 'deployments');
  expect(screenOf(await checkLines(atLevel([scale ?? ''], () => 'Metadata')))).toContain('lab-user writes to it');
});
