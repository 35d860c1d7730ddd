// `record --check` and `watch` against a real API server and controller manager on loopback.
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { RESOURCES } from '../../src/cluster/resources.js';
import { once } from '../../src/core/collections.js';
import { check } from '../../src/index.js';
import { runAction } from '../package/runner.js';
import { RECORDINGS, linesIn, shifted } from '../recordings.js';
import { startCluster } from './control-plane/cluster.mjs';
import { startKubelet } from './control-plane/kubelet.mjs';
import { createPlayer, inWriteOrder, installKind } from './control-plane/player.mjs';
import { sleep, until } from './control-plane/util.mjs';
import { BIN, type Cluster, ROOT, deployment, openNamespace, openShop, workload } from './shop.js';

let cluster: Cluster;
let kubelet: Awaited<ReturnType<typeof startKubelet>>;
const shop = (namespace: string) => openShop(cluster, namespace);

const IMPATIENT = { thresholds: { blockerSeconds: 2 } };

/** Resolves once the server has every crash. */
async function crashPods(namespace: string): Promise<void> {
  const { items } = await cluster.api.get(`/api/v1/namespaces/${namespace}/pods`);
  await Promise.all(items.map(kubelet.crash));
}

const stopRealControllers = once(async () => {
  kubelet.assertHealthy();
  kubelet.stop();
  await cluster.stopControllers();
});

const noteIn = (path: string, kind: string) =>
  linesIn(path)
    .map((line) => JSON.parse(line))
    .find((line) => line.kind === kind);

describe.skipIf(!BIN)('the gate', { timeout: 300_000 }, () => {
  beforeAll(async () => {
    cluster = await startCluster({ bin: BIN, scratch: tmpdir() });
    kubelet = await startKubelet(cluster, 1, 0.3);
  }, 240_000);
  afterAll(() => cluster?.stop());

  test.concurrent('passes a change of replicas alone only with --allow-no-change', async ({ expect }) => {
    const { gate, command } = await shop('same');
    const scale = (replicas: number) => command(['scale', 'deployment/web', `--replicas=${replicas}`]);
    expect(await gate('--allow-no-change', ...scale(6)).judged).toEqual({ status: 0, findings: [], outcomes: [] });
    expect(await gate(...scale(5)).judged).toMatchObject({
      status: 1,
      findings: [{ message: expect.stringMatching(/^Nothing rolled out.*--allow-no-change.*another namespace/) }],
    });
  });

  test.concurrent('fails a re-run on a workload that is down, or on none', async ({ expect }) => {
    const { gate, command, kubectl, yamlFile } = await shop('down');
    await crashPods('down');
    const rerun = ['--allow-no-change', '--config', yamlFile('policy', IMPATIENT), ...command(['get', 'pods'])];
    const down = await gate(...rerun).judged;
    expect([down.status, JSON.stringify(down.findings)]).toEqual([1, expect.stringContaining('CrashLoopBackOff')]);
    await kubectl('delete', 'deployment/web', '--cascade=foreground');
    expect(await gate(...rerun).judged).toMatchObject({
      status: 1,
      findings: [{ message: expect.stringContaining('no workload to judge') }],
    });
  });

  test.concurrent('passes an update that mends an outage', async ({ expect }) => {
    const { gate, command, setImage, completed } = await shop('mend');
    await crashPods('mend');
    const { judged } = gate('--fail-fast', ...command(setImage('2')));
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: completed });
  });

  test.concurrent('fails an outage that was there, if it gets worse', async ({ expect }) => {
    const { gate, kubectl, setImage, completed } = await shop('worse');
    const { items } = await cluster.api.get('/api/v1/namespaces/worse/pods');
    await kubelet.crash(items[0]);
    const { judged, says } = gate('--for', 'web');
    await says('Recording');
    await Promise.all(items.slice(1).map(kubelet.crash));
    await kubectl(...setImage('2'));
    expect(await judged).toMatchObject({ status: 1, findings: [{ facts: { lowest: 0 } }], outcomes: completed });
  });

  test.concurrent('waits for --image after the command, even with --allow-no-change', async ({ expect }) => {
    const { gate, command } = await shop('synced');
    const awaiting = ['--for', 'web', '--image', 'app:2', '--allow-no-change', '--timeout', '30s'];
    expect(await gate(...awaiting, ...command(['get', 'pods'])).judged).toMatchObject({
      status: 1,
      findings: [{ message: 'The recording timed out after 30s. No update of web to app:2 had begun.' }],
    });
  });

  test.concurrent('passes a revert, unless the outcome completed is asked for', async ({ expect }) => {
    const { gate, command, kubectl, setImage, settled } = await shop('revert');
    await kubectl(...setImage('2'));
    await settled();
    const undo = command(['rollout', 'undo', 'deployment/web']);
    const outcomes = ['Deployment/revert/web rolled-back'];
    expect(await gate('--fail-fast', ...undo).judged).toEqual({ status: 0, findings: [], outcomes });
    expect(await gate('--require-outcome', 'completed', ...undo).judged).toMatchObject({
      status: 1,
      findings: [{ facts: { requirement: 'requireOutcome', outcome: 'rolled-back' } }],
      outcomes,
    });
  });

  test.concurrent('judges only the workloads of --only-in', async ({ expect }) => {
    const { gate, command, deploy, yamlFile, completed } = await shop('neighbour');
    await deploy('other');
    const [own, other] = [yamlFile('own', deployment('web', '2')), yamlFile('other', deployment('other', 'not-found'))];
    const apply = command(['apply', '-f', other, '-f', own]);
    const { judged } = gate('--only-in', own, '--fail-fast', '--config', yamlFile('policy', IMPATIENT), ...apply);
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: completed });
  });

  test.concurrent('annotates the manifest’s line, in the Action', async ({ expect }) => {
    const { admin, yamlFile, kubeconfig } = await shop('action');
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } };
    const manifest = yamlFile('app', settings, deployment('web', 'not-found'));
    const line = readFileSync(manifest, 'utf8').split('\n').indexOf('apiVersion: apps/v1') + 1;
    const inputs = {
      run: `${admin.join(' ')} apply -f action-app.yaml`,
      namespace: 'action',
      'only-in': 'action-app.yaml',
      args: `--config=${yamlFile('policy', IMPATIENT)}`,
    };
    const folder = cluster.file('');
    const step = await runAction(inputs, {
      path: ROOT,
      workspace: folder,
      temp: folder,
      env: { KUBECONFIG: kubeconfig },
    });
    expect(step).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`::error file=action-app.yaml,line=${line},`),
      summary: expect.stringContaining('cannot pull their image'),
      outputs: { verdict: 'fail' },
    });
    expect(noteIn(step.outputs.recording, 'End').reason).toBe('fail-fast');
  });

  test.concurrent('fails pods that crash during the soak, and passes those that last', async ({ expect }) => {
    const { gate, command, setImage, completed, out } = await shop('soak');
    const lasting = gate('--soak', '2s', ...command(setImage('2')));
    expect(await lasting.judged).toEqual({ status: 0, findings: [], outcomes: completed });

    const { judged, says } = gate('--soak', '15s', ...command(setImage('3')));
    await says('Soaking');
    await crashPods('soak');
    expect(await judged).toMatchObject({
      status: 1,
      findings: [{ rule: 'availability-dip', severity: 'error', ongoing: true, facts: { lowest: 0 } }],
    });
    expect(noteIn(out, 'End').reason).toBe('settled');
  });

  test.concurrent('cuts a soak short with --fail-fast', async ({ expect }) => {
    const { gate, command, setImage, out } = await shop('short-soak');
    const { judged, says } = gate('--soak', '1h', '--fail-fast', ...command(setImage('2')));
    await says('Soaking');
    await crashPods('short-soak');
    expect([(await judged).status, noteIn(out, 'End').reason]).toEqual([1, 'fail-fast']);
  });

  test.concurrent.for([
    ['crash-at-start', 'CrashLoopBackOff'],
    ['not-found', 'ImagePullBackOff'],
    ['fails-probe', 'HTTP probe failed with statuscode: 503'],
  ] as const)('stops at the image %s, and its recording says why', async ([tag, why], { expect }) => {
    const { gate, command, setImage, yamlFile, out } = await shop(tag);
    const { judged } = gate('--fail-fast', '--config', yamlFile('policy', IMPATIENT), ...command(setImage(tag)));
    const { status, findings } = await judged;
    expect([status, findings.at(-1)?.message]).toEqual([1, expect.stringMatching(`^Stopped early.*${why}`)]);
    expect(await check([out])).toMatchObject({
      verdict: 'fail',
      inputs: [{ skipped: 0 }],
      workloads: [{ health: { blocker: { message: expect.stringContaining(why) } } }],
    });
  });

  test.concurrent('ends at a StatefulSet’s partition', async ({ expect }) => {
    const { gate, command, deploy } = await shop('partition');
    await deploy('db', workload('StatefulSet', 'db', '1', { updateStrategy: { rollingUpdate: { partition: 2 } } }));
    const update = (tag: string) => command(['set', 'image', 'statefulset/db', `app=app:${tag}`]);
    expect(await gate('--fail-fast', ...update('2')).judged).toMatchObject({ status: 0, findings: [] });
    const { items } = await cluster.api.get('/api/v1/namespaces/partition/pods?labelSelector=app%3Ddb');
    expect(items.map(({ spec }: any) => spec.containers[0].image)).toEqual(['app:1', 'app:1', 'app:2', 'app:2']);
    expect(await gate('--require-outcome', 'completed', ...update('3')).judged).toMatchObject({
      status: 1,
      findings: [{ facts: { requirement: 'requireOutcome' } }],
    });
  });

  test.concurrent('does not wait for someone to delete the pods of OnDelete', async ({ expect }) => {
    const { gate, command, deploy } = await shop('on-delete');
    await deploy('db', workload('StatefulSet', 'db', '1', { updateStrategy: { type: 'OnDelete' } }));
    const update = (tag: string) => command(['set', 'image', 'statefulset/db', `app=app:${tag}`]);
    const { judged, says } = gate(...update('2'));
    await says('under OnDelete the rest wait');
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: ['StatefulSet/on-delete/db paused'] });
    expect((await gate('--require-outcome', 'completed', ...update('3')).judged).status).toBe(1);
  });

  test.concurrent('counts an outage until the timeout, and says what it waited for', async ({ expect }) => {
    const { gate, command, setImage, out } = await shop('outage');
    const { judged, says } = gate('--timeout', '30s', ...command(setImage('never-ready')));
    await says('0 of 2 new pods are ready');
    await crashPods('outage');
    const { status, findings } = await judged;
    const end = noteIn(out, 'End');
    expect(end).toMatchObject({ reason: 'timeout', waiting: [{ workload: 'Deployment/outage/web' }] });
    expect([status, findings.at(-1)?.message]).toEqual([1, 'The recording timed out after 30s.']);
    for (const all of [findings, (await check([out])).workloads[0]?.findings]) {
      const dip = all?.find(({ rule }) => rule === 'availability-dip');
      expect(dip).toMatchObject({ severity: 'error', ongoing: true });
      const untilEnd = (Date.parse(end.at) - Date.parse(dip?.from ?? '')) / 1000;
      expect(dip?.facts.seconds).toBeGreaterThan(untilEnd - 1);
    }
  });

  test.concurrent('shows why it failed in each reader of its recording', async ({ expect }) => {
    const { gate, run, command, out } = await shop('later');
    expect((await gate(...command(['get', 'deployment/absent'])).judged).status).toBe(1);
    const why = /The gate failed\.\s+The\s+command\s+\S+\s+failed\s+with\s+exit\s+code\s+1/;
    const failed = { status: 1, stdout: expect.stringMatching(why) };
    const [page, db] = [cluster.file('later.html'), cluster.file('later.duckdb')];
    expect(await run('check', out).ended).toMatchObject(failed);
    expect((await run('check', out, '--format', 'junit').ended).stdout).toMatch(/<failure [^>]*The gate failed/);
    await run('report', out, '-o', page).ended;
    expect(readFileSync(page, 'utf8')).toMatch(why);
    expect((await run('ingest', out, '--db', db).ended).status).toBe(0);
    expect(await run('check', '--db', db).ended).toMatchObject(failed);
  });

  test.concurrent('dates a crash between two recordings by the pods’ conditions', async ({ expect }) => {
    const { run } = await shop('between');
    async function recording(name: string): Promise<string> {
      const { child, says, ended } = run('record', '-o', cluster.file(name));
      await says('until Ctrl-C');
      child.kill('SIGINT');
      await ended;
      return cluster.file(name);
    }
    const first = await recording('first.jsonl.gz');
    // Conditions tell whole seconds.
    await sleep(1500);
    await crashPods('between');
    const { items } = await cluster.api.get('/api/v1/namespaces/between/pods');
    const crashes = items.map(({ status }: any) => Date.parse(status.conditions[1].lastTransitionTime));
    const [{ findings = [] } = {}] = (await check([first, await recording('second.jsonl.gz')])).workloads;
    expect(findings.map(({ rule }) => rule).sort()).toEqual(['availability-dip', 'record-gap']);
    expect(crashes).toContain(Date.parse(findings.find(({ rule }) => rule === 'availability-dip')?.from ?? ''));
  });

  test.concurrent('watch tells of an update, and reports on Ctrl-C', async ({ expect }) => {
    const { run, kubectl, setImage } = await shop('watched');
    const { child, says, ended } = run('watch');
    await says('healthy, 4 of 4 pods');
    await kubectl(...setImage('2'));
    await says('revision 2: completed');
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^\S+Z Deployment\/watched\/web revision 2: completed.*^PASS /ms),
      stderr: expect.stringMatching(/^Watching namespace watched in context \S+, at https:.*\n$/),
    });
  });

  test.concurrent('says so when there is nothing to watch or to judge', async ({ expect }) => {
    const { run, record, command } = await shop('typo');
    const { child, says, ended } = run('watch', 'wbe');
    await says('no such workload yet');
    child.kill('SIGINT');
    expect((await ended).status).toBe(2);
    const { stdout } = await record('--check', ...command(['get', 'deployment/absent'])).ended;
    expect(stdout).toContain('exit code 1');
    expect(stdout).not.toMatch(/Unjudged|0 workloads/);
  });

  test.concurrent('watch gives an event a line in JSON, and then the report of check', async ({ expect }) => {
    const { run, out } = await shop('alerts');
    const { child, says, ended } = run('watch', '--format', 'json', '-o', out);
    await says('"healthy"');
    await crashPods('alerts');
    await says('"severity":"error"');
    child.kill('SIGINT');
    const { status, stdout } = await ended;
    const lines = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.pop()).toEqual(await check([out]));
    expect(status, stdout).toBe(1);
    expect(lines.find(({ type }) => type === 'opened')).toMatchObject({
      workload: 'Deployment/alerts/web',
      finding: { rule: 'availability-dip' },
    });
  });

  // These two come last and alone, as they stop the real controllers.
  test('waits out a Rollout’s autoPromotionSeconds', async ({ expect }) => {
    await stopRealControllers();
    for (const resource of RESOURCES.filter(({ apiVersion }) => apiVersion.startsWith('argoproj.io')))
      await installKind(cluster, resource);
    const lines = linesIn(join(RECORDINGS, 'spec-auto-promotion-seconds-v1.9.1/watch.jsonl.gz'));
    const writes = (seconds: number): any[] => inWriteOrder(shifted(lines, seconds).map((line) => JSON.parse(line)));
    const recorded = writes(0);
    const update = recorded.findIndex(({ object }) => object.kind === 'Rollout' && object.metadata.generation === 2);
    const pause = recorded.findIndex(({ object }) => object.status?.pauseConditions);
    const { metadata, status } = recorded[pause].object;
    const agoSincePause = () => Math.floor((Date.now() - Date.parse(status.pauseConditions[0].startTime)) / 1000);

    const { gate } = await openNamespace(cluster, metadata.namespace);
    const play = createPlayer(cluster);
    const early = writes(agoSincePause() - 10);
    await play(early.slice(0, update));
    const { judged, says } = gate('--for', `Rollout/${metadata.name}`, '--fail-fast');
    let isOver = false;
    void judged.finally(() => (isOver = true));
    await says('Recording');
    await play(early.slice(update, pause));
    const late = writes(agoSincePause());
    await play([late[pause]]);
    await says('paused');
    const promotion = Date.parse(late[pause].object.status.pauseConditions[0].startTime) + 8000;
    await until('the timer', () => Date.now() > promotion);
    expect(isOver).toBe(false);
    const scaleDown = late.findIndex(({ object }, i) => i > pause && object.spec?.replicas === 0);
    await play(late.slice(pause + 1, scaleDown));
    const [, deadline = ''] = /scale-down-deadline":"(.*?)"/.exec(JSON.stringify(late)) ?? [];
    await until('the old pods’ deadline', () => Date.now() > Date.parse(deadline));
    await play(late.slice(scaleDown));
    expect(await judged).toEqual({
      status: 0,
      findings: [],
      outcomes: [`Rollout/${metadata.namespace}/${metadata.name} completed`],
    });
  });

  test('gates, watches and explains a Canary, by the name of its Deployment', async ({ expect }) => {
    await stopRealControllers();
    for (const resource of RESOURCES.filter(({ kind }) => kind === 'Canary' || kind === 'VirtualService'))
      await installKind(cluster, resource);
    const lines = linesIn(join(RECORDINGS, 'flagger-step-weight-promotion-v1.44.0/watch.jsonl.gz'));
    const writes: any[] = inWriteOrder(
      lines.map((line) => JSON.parse(line.replaceAll('networking.istio.io/v1beta1', 'networking.istio.io/v1alpha3'))),
    ).filter(({ object }) => object.kind !== 'Event');
    const { name, namespace } = writes.find(({ object }) => object.kind === 'Canary').object.metadata;
    const imageOf = ({ object }: any) => object.kind === 'Deployment' && object.spec.template.spec.containers[0].image;
    const first = writes.map(imageOf).find(Boolean);
    const update = writes.findIndex((each) => imageOf(each) && imageOf(each) !== first);

    const { gate, run } = await openNamespace(cluster, namespace);
    const play = createPlayer(cluster);
    await play(writes.slice(0, update));
    const { judged, says } = gate('--for', `Deployment/${name}`);
    const watching = run('watch');
    await Promise.all([says('Recording'), watching.says('Watching')]);
    await play(writes.slice(update));
    const id = `Canary/${namespace}/${name}`;
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: [`${id} completed`] });
    await watching.says('canary weight 25→50');
    watching.child.kill('SIGINT');
    expect((await watching.ended).stdout).not.toContain('Deployment/');
    expect((await run('why', `deploy/${name}`).ended).stdout).toContain(`HEALTHY ${id}`);
  });
});
