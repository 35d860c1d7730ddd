import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { check } from '../../../src/index.js';
import { Service } from './service.js';

const folder = mkdtempSync(join(tmpdir(), 'timeline-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function checkAll(...documents: object[]) {
  const paths = documents.map((document, i) => {
    const path = join(folder, `${i}.json`);
    writeFileSync(path, JSON.stringify(document, null, 2));
    return path;
  });
  return (await check(paths)).workloads;
}

async function replay({ timeline }: Service) {
  const workload = (await checkAll({ timeline }))[0]!;
  const alarms = workload.findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);
  return { ...workload, alarms, dip: workload.findings.find(({ rule }) => rule === 'availability-dip') };
}

const surged = (budgets = {}) => new Service(budgets).stage().status('running').create('new-1').stage();
const halfWay = () => surged().report('new-1', 'healthy').stop('old-2').stage();
const finish = (service: Service) =>
  service.create('new-2').report('new-2', 'healthy').stop('old-1').status('succeeded').stage();
const finished = () => finish(halfWay());

describe('samples', () => {
  it('passes the healthy one, with every decision reproduced', async () => {
    const { verdict, workloads } = await check(['samples/timeline/healthy.json']);
    expect(verdict).toBe('pass');
    expect(workloads[0]).toMatchObject({
      replay: { resize: { reproduced: 5, diverged: 0, undetermined: 0 } },
      updates: [
        {
          outcome: 'completed',
          lowestAvailable: 4,
          settings: { replicas: { value: 4, source: 'inferred' }, maxSurge: { value: 2, source: 'given' } },
        },
      ],
    });
  });

  it('blames the controller for the early stop', async () => {
    const { workloads } = await check(['samples/timeline/early-stop.json']);
    expect(workloads[0]?.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'availability-dip', cause: 'controller', facts: { floor: 3, lowest: 2 } },
    ]);
  });
});

describe('look-alikes', () => {
  it.each<[string, () => Service]>([
    ['success while stops are pending', finished],
    [
      'a whole rollout in one gap',
      () => finish(new Service().stage().status('running').create('new-1').report('new-1', 'healthy').stop('old-2')),
    ],
    ['a target that only runs, in identical stages', () => surged().report('new-1', 'running').stage().stage()],
    ['a task that skips to removed', () => halfWay().report('old-2', 'removed').stage()],
    [
      'a stopped task that then reports failure',
      () => halfWay().report('old-2', 'stopped').stage().report('old-2', 'failed').stage(),
    ],
    ['an old task that goes from healthy to running', () => surged().report('old-1', 'running').stage()],
    [
      'a failed target, before and after the next pass',
      () => surged().report('new-1', 'failed').stage().status('failed').stage(),
    ],
    [
      'a deletion before the first pass',
      () => new Service().stage().status('failed').stop('old-1').stop('old-2').stage(),
    ],
    [
      'a replacement for a target that exits',
      () =>
        surged({ replicas: 1 }).report('new-1', 'healthy').stage().report('new-1', 'stopped').create('new-2').stage(),
    ],
    ['a scale-down after success', () => finished().stop('new-2').stage()],
    [
      'a node drain',
      () => surged().create('moved', 4, 'assigned').stage().report('moved', 'healthy').stop('old-1').stage(),
    ],
    [
      'a service that began short of tasks',
      () => new Service().stage().status('running').create('new-1').create('new-2').stage(),
    ],
    [
      'shuffled tasks',
      () => {
        const service = halfWay();
        service.tasks.reverse();
        return finish(service);
      },
    ],
  ])('passes %s', async (_, build) => {
    expect(await replay(build())).toMatchObject({ verdict: 'pass', alarms: [] });
  });

  it('follows a rollback as an update of its own', async () => {
    const service = surged().report('new-1', 'failed').status('failed').stage();
    service.request({
      id: 'deploy-4',
      from_version: 5,
      to_version: 4,
      max_surge: 0,
      max_unavailable: 1,
      status: 'rolling_back',
    });
    expect(await replay(service.stage().status('rolled_back').stage())).toMatchObject({
      alarms: [],
      updates: [{ outcome: 'failed', reason: 'task new-1 failed' }, { outcome: 'rolled-back' }],
    });
  });

  it('does not blame a lawful stop for a crash that follows it', async () => {
    const { dip, replay: tally } = await replay(
      surged().report('new-1', 'healthy').stop('old-2').report('old-1', 'failed').stage(),
    );
    expect([dip?.cause, tally.resize.diverged]).toEqual(['external', 0]);
  });

  it('leaves a stop undetermined if a target may have been healthy for it', async () => {
    const { dip, replay: tally } = await replay(
      surged().report('new-1', 'healthy').stop('old-2').report('new-1', 'unhealthy').stage(),
    );
    expect([dip?.cause, tally.resize.undetermined]).toEqual(['unknown', 1]);
  });

  it('says why a rollout with no surge is stuck', async () => {
    const { updates } = await replay(new Service({ surge: 0, unavailable: 1 }).stage().status('running').stage());
    expect(updates[0]?.reason).toMatch(/no room to surge/);
  });
});

describe('lies', () => {
  const edited = (service: Service, edit: (last: any) => unknown) => {
    edit(service.timeline.at(-1));
    return service;
  };

  it.each<[string, string, () => Service]>([
    ['a finished deployment that runs again', 'illegal-transition', () => finished().status('running').stage()],
    [
      'a removed task that is healthy again',
      'illegal-transition',
      () => halfWay().report('old-2', 'removed').stage().report('old-2', 'healthy').stage(),
    ],
    [
      'a stop that is taken back',
      'illegal-transition',
      () => halfWay().write('old-2', { desired_status: 'running' }).stage(),
    ],
    ['success with an old task active', 'illegal-transition', () => halfWay().status('succeeded').stage()],
    [
      'success with a target that is not healthy',
      'illegal-transition',
      () => halfWay().create('new-2').stop('old-1').status('succeeded').stage(),
    ],
    ['a target too many', 'surge-exceeded', () => surged().create('new-2').stage()],
    [
      'a stop before any target is healthy',
      'model-divergence',
      () => surged({ replicas: 3, unavailable: 1 }).stop('old-3').stage(),
    ],
    ['a stop out of order', 'model-divergence', () => surged().report('new-1', 'healthy').stop('old-1').stage()],
    [
      'a counter that the tasks contradict',
      'inconsistent-status',
      () => edited(surged(), (last) => last.target_healthy++),
    ],
    ['a budget that changes', 'inconsistent-status', () => edited(halfWay(), (last) => last.deployment.max_surge++)],
    ['a live task that vanishes', 'record-gap', () => edited(halfWay().stage(), (last) => last.tasks.splice(1, 1))],
  ])('reports %s as %s', async (_, rule, build) => {
    expect((await replay(build())).alarms).toContain(rule);
  });

  it('blames a stop that came after the target lost its health', async () => {
    const { dip } = await replay(
      surged().report('new-1', 'healthy').report('new-1', 'unhealthy').stop('old-2').stage(),
    );
    expect(dip).toMatchObject({ cause: 'controller', severity: 'error' });
  });

  it('reports two deployments under way at once', async () => {
    const service = surged();
    const first = service.deployment;
    const second = service.request({
      id: 'deploy-6',
      from_version: 5,
      to_version: 6,
      max_surge: 1,
      max_unavailable: 0,
    }).deployment;
    service.deployment = first;
    const [workload] = await checkAll({ second_deployment: second, timeline: service.stage().timeline });
    expect(workload?.findings.map(({ message }) => message)).toContainEqual(expect.stringMatching(/under way at once/));
  });
});

describe('side records', () => {
  it('gives a lone deployment one update, and no verdict', async () => {
    const lone = { ...new Service().status('failed').deployment, service_id: 'search' };
    const workloads = await checkAll({ failed_deployment: lone, again: lone, timeline: finished().timeline });
    expect(workloads.find(({ id }) => id.endsWith('search'))).toMatchObject({
      verdict: 'unknown',
      updates: [{ outcome: 'failed', lowestAvailable: null, settings: { replicas: { source: 'unknown' } } }],
    });
  });

  it("notes refusals on their own file's service, and checks them against the tables", async () => {
    const other = new Service();
    other.deployment.service_id = 'search';
    const refused = (from: string, to: string) =>
      `invalid state: invalid state transition: deployment "${from}" -> "${to}"`;
    const negative_cases = { revive: refused('failed', 'running'), start: refused('pending', 'running') };
    const workloads = await checkAll(
      { negative_cases, timeline: finished().timeline },
      { timeline: other.stage().timeline },
    );
    const notes = (name: string) =>
      workloads
        .find(({ id }) => id.endsWith(name))
        ?.findings.map(({ severity, message }) => `${severity}: ${message}`)
        .sort();
    expect(notes('checkout')).toEqual([
      expect.stringMatching(/^note: A guard held: revive/),
      expect.stringMatching(/^note: .*start.*allows it/),
    ]);
    expect(notes('search')).toEqual([]);
  });

  it('reads overlapping files as one timeline', async () => {
    const { timeline } = finished();
    const [pieced] = await checkAll({ timeline: timeline.slice(1) }, { timeline: timeline.slice(0, 3) });
    const [whole] = await checkAll({ timeline });
    // The same things happened, but on other lines of other files.
    expect(pieced).toEqual({ ...whole, latest: whole?.latest.map(({ shows }) => expect.objectContaining({ shows })) });
  });
});
