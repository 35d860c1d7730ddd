// `record` against a real API server and controller manager on loopback, under the Role that is shipped.
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { check } from '../../src/index.js';
import { startCluster } from './control-plane/cluster.mjs';
import { startKubelet } from './control-plane/kubelet.mjs';
import { until } from './control-plane/util.mjs';
import { BIN, type Cluster, PASSWORD, openShop } from './shop.js';

if (!BIN) process.stderr.write('Skipping the test on a real cluster: set CONTROL_PLANE_BIN (see CONTRIBUTING.md).\n');

let cluster: Cluster;
const shop = (namespace: string) => openShop(cluster, namespace);

describe.skipIf(!BIN)('record', { timeout: 240_000 }, () => {
  let kubelet: Awaited<ReturnType<typeof startKubelet>>;
  beforeAll(async () => {
    cluster = await startCluster({ bin: BIN, scratch: tmpdir() });
    kubelet = await startKubelet(cluster, 1, 0.3);
  }, 240_000);
  afterAll(() => cluster?.stop());

  test.concurrent('passes a healthy update, and keeps no environment value', async ({ expect }) => {
    const { gate, command, setImage, completed, out } = await shop('healthy');
    expect(await gate(...command(setImage('2'))).judged).toEqual({ status: 0, findings: [], outcomes: completed });
    const text = gunzipSync(readFileSync(out)).toString();
    expect(text).toContain('masked:');
    expect(text).not.toContain(PASSWORD);
    const { verdict, inputs, workloads } = await check([out]);
    expect([verdict, inputs[0]?.skipped, workloads[0]?.replay.resize.undetermined]).toEqual(['pass', 0, 0]);
  });

  test.concurrent('fails an update that loses its pods midway, although it ends healthy', async ({ expect }) => {
    const { gate, command, setImage, kubectl, completed } = await shop('dip');
    const { judged, says } = gate(...command(setImage('never-ready')));
    await says('0 of 2 new pods are ready');
    await kubectl('delete', 'pods', '--wait=false', '-l', 'app=web');
    // The new pods turn ready only by hand.
    let ended = false;
    void judged.finally(() => (ended = true));
    await until('the end', async () => {
      for (const pod of (await cluster.api.get('/api/v1/namespaces/dip/pods')).items)
        if (pod.status.phase === 'Running') await kubelet.setReady(pod, true);
      return ended;
    });
    // The controller may then cut an old pod just as it turns ready, which is a second dip.
    const { status, outcomes, findings } = await judged;
    expect([status, outcomes]).toEqual([1, completed]);
    expect(findings[0]).toMatchObject({
      rule: 'availability-dip',
      severity: 'error',
      cause: 'external',
      facts: { lowest: 0 },
    });
  });

  test.concurrent('loses nothing to a cut connection', async ({ expect }) => {
    const { gate, relay, kubectl, setImage, settled, completed, out } = await shop('cut');
    const { judged, says } = gate('--for', 'Deployment/web', '--image', 'app:2');
    await says('Recording');
    relay.cut();
    await kubectl(...setImage('2'));
    await settled();
    await says('Reconnecting');
    relay.mend();
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: completed });
    expect((await check([out])).workloads[0]?.replay.resize.reproduced).toBeGreaterThanOrEqual(4);
  });

  test.concurrent('judges only the awaited update, and tells that its beginning was missed', async ({ expect }) => {
    const { gate, kubectl, setImage } = await shop('late');
    await kubectl(...setImage('never-ready'));
    await kubectl('rollout', 'pause', 'deployment/web');
    const { judged } = gate('--for', 'web', '--image', 'app:never-ready', '--require-outcome', 'paused');
    expect(await judged).toMatchObject({
      status: 0,
      outcomes: ['Deployment/late/web paused'],
      findings: [{ rule: 'record-gap', facts: { check: 'late-start' } }],
    });
  });

  test.concurrent('leaves a readable recording of the selected workloads when killed', async ({ expect }) => {
    const { record, deploy, kubectl, setImage, out } = await shop('killed');
    await deploy('other');
    const { child, says, ended } = record('-l', 'app=web');
    await says('Recording');
    await kubectl(...setImage('2', 'other'));
    await kubectl(...setImage('2'));
    await says('revision 2: completed');
    child.kill('SIGKILL');
    await ended;
    expect(await check([out])).toMatchObject({
      inputs: [{ truncated: true }],
      workloads: [{ id: 'Deployment/killed/web', updates: [{}, { revision: '2', outcome: 'completed' }] }],
    });
  });

  test.concurrent('never passes a failed command, a timeout, or a run with no update', async ({ expect }) => {
    const { gate, command } = await shop('nothing');
    const runs = {
      'failed with exit code 1': command(['get', 'deployment/absent']),
      'timed out after 20s. No update of web had begun': ['--for', 'web', '--timeout', '20s'],
      'Nothing rolled out': command(['get', 'deployment/web']),
    };
    for (const [message, args] of Object.entries(runs)) {
      const { status, findings } = await gate(...args).judged;
      expect([status, findings[0]?.message]).toEqual([1, expect.stringContaining(message)]);
    }
  });

  test.concurrent('names a missing permission, and ends well on Ctrl-C', async ({ expect }) => {
    const { record, kubectl, out } = await shop('denied');
    const { child, says, ended } = record();
    await says('until Ctrl-C');
    child.kill('SIGINT');
    expect([(await ended).status, (await check([out])).inputs[0]?.truncated]).toEqual([0, false]);

    const patch = [{ op: 'replace', path: '/rules/0/verbs', value: ['list'] }];
    await kubectl('patch', 'role/rollout-replay', '--type=json', '-p', JSON.stringify(patch));
    expect(await record().ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No permission in namespace denied to watch pods, watch services.'),
    });
  });

  // Last and alone, as it restarts the server, which then cannot resume any watch from before.
  test('shows a gap where it cannot resume, and blames nobody for what changed in it', async ({ expect }) => {
    const { gate, relay, kubectl, setImage, settled, completed } = await shop('gone');
    const { judged, says } = gate('--for', 'web');
    await says('Recording');
    relay.cut();
    await kubectl(...setImage('2'));
    await settled();
    await cluster.restartServer();
    relay.mend();
    expect(await judged).toMatchObject({ status: 0, outcomes: completed, findings: [{ rule: 'record-gap' }] });
  });
});
