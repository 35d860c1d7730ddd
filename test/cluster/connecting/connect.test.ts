import { getEventListeners } from 'node:events';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Api, connect } from '../../../src/cluster/api.js';
import { list } from '../../../src/cluster/list.js';
import { proxyFor } from '../../../src/cluster/proxy.js';
import { collectionOf } from '../../../src/cluster/resources.js';
import { watch } from '../../../src/cluster/watch.js';
import { PODS } from '../../../src/kubernetes/resources.js';
import { run } from '../../cli/run.js';
import { CASES } from './cases.js';
import { type Handler, SERVER, type StandIn, base64, standIn } from './stand-in.js';

const hostOf = (it: StandIn, env = {}) => ({
  env: { HOME: it.folder, ...env },
  serviceAccount: join(it.folder, 'pod'),
});
const apiOf = (it: StandIn, parts = {}, options = {}) =>
  connect({ kubeconfig: it.kubeconfig(parts), ...options }, hostOf(it));
const ask = async (api: Api, signal = new AbortController().signal) => json(await api.get('/api/v1', {}, signal));
const askAtOnce = (api: Api) => Promise.all([1, 2, 3, 4, 5].map(() => ask(api)));
const refusing =
  (token: string): Handler =>
  ({ headers }, response) =>
    response.writeHead(headers.authorization === `Bearer ${token}` ? 401 : 200).end('{}');

test.each(Object.entries(CASES))('%s', async (_, { scheme, given, seen }) => {
  const it = await standIn(undefined, scheme);
  const { env, options = {} } = await given(it);
  const answer = ask(connect(options, hostOf(it, env)));
  await (seen ? answer : expect(answer).rejects.toThrow(/cert/));
  expect(it.seen).toEqual(seen ? [seen] : []);
});

test('a context with no user keeps its authority, and a server its path', async () => {
  const it = await standIn(({ url }, response) => response.end(JSON.stringify(url)));
  const api = apiOf(it, { context: { user: undefined }, cluster: { server: `${it.server}/clusters/a/` } });
  expect(await ask(api)).toBe('/clusters/a/api/v1');
  expect(api).toMatchObject({ context: 'staging', server: `${it.server}/clusters/a`, namespace: 'default' });
});

test.each([
  ['https://api.shop.example', '*', false],
  ['https://api.shop.example', 'other.example, SHOP.example', false],
  ['https://api.shop.example', '*.shop.example', false],
  ['https://shop.example', '.shop.example', true],
  ['https://myshop.example', 'shop.example', true],
  ['https://shop.example', 'shop.example:443', false],
  ['https://shop.example:6443', 'shop.example:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.8,2.7,192.0.2.0/30,192.0.2.0/99,', true],
  ['https://[2001:db8::1]:6443', '[2001:db8::1]:6443', false],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
  ['https://localhost', '', false],
  ['http://shop.example', '', false],
])('%s with NO_PROXY=%s is proxied: %s', (server, no_proxy, proxied) => {
  expect(proxyFor(new URL(server), undefined, { HTTPS_PROXY: 'proxy.example', no_proxy }) !== null).toBe(proxied);
});

test('a proxy leaves nothing on the signal, and a silent one is given up', async () => {
  const it = await standIn();
  const { signal } = new AbortController();
  await ask(apiOf(it, { cluster: { 'proxy-url': await it.httpProxy() } }), signal);
  await expect.poll(() => getEventListeners(signal, 'abort')).toEqual([]);
  const silent = apiOf(it, { cluster: { 'proxy-url': await it.httpProxy(true) } });
  await expect(ask(silent, AbortSignal.timeout(50))).rejects.toThrow('aborted');
});

describe('in a pod', () => {
  function podOf(it: StandIn, env = {}) {
    for (const [name, content] of Object.entries({ token: 'pod', 'ca.crt': SERVER.cert, namespace: 'ci\n' }))
      it.write(`pod/${name}`, content);
    return hostOf(it, { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: `${it.port}`, ...env });
  }

  test('its service account is used, and the token is read again each minute', async () => {
    const it = await standIn();
    const api = connect({}, podOf(it, { KUBECONFIG: it.write('empty', '') }));
    await ask(api);
    it.write('pod/token', 'rotated');
    vi.setSystemTime(Date.now() + 61_000);
    onTestFinished(() => void vi.useRealTimers());
    await ask(api);
    expect(api).toMatchObject({ context: 'in-cluster', server: it.server, namespace: 'ci' });
    expect(it.seen).toEqual([{ authorization: 'Bearer pod' }, { authorization: 'Bearer rotated' }]);
  });

  test('a kubeconfig comes first, and takes the pod’s namespace if it names none', async () => {
    const it = await standIn();
    const kubeconfig = it.kubeconfig();
    expect(connect({ kubeconfig }, podOf(it))).toMatchObject({ context: 'staging', namespace: 'ci' });
    expect(connect({ kubeconfig }, podOf(it, { POD_NAMESPACE: 'own' })).namespace).toBe('own');
    expect(connect({ kubeconfig: it.kubeconfig({ context: { namespace: 'default' } }) }, podOf(it)).namespace).toBe(
      'default',
    );
    expect(() => connect({ context: 'prod' }, podOf(it))).toThrow('There is no kubeconfig');
  });
});

describe('credentials', () => {
  test('a plug-in runs once for all requests, and once more after a 401', async () => {
    const it = await standIn(refusing('1'));
    const api = apiOf(it, { user: it.plugin('{ token: `${run}`, expirationTimestamp: "2999-01-01T00:00:00Z" }') });
    await askAtOnce(api);
    await askAtOnce(api);
    expect([it.runs(), it.seen.length]).toEqual([2, 15]);
  });

  test.each([
    ['undefined', 1],
    ['"2001-01-01T00:00:00Z"', 2],
  ])('with the expiry %s, two requests run a plug-in %i times', async (expiry, runs) => {
    const it = await standIn();
    const api = apiOf(it, { user: it.plugin(`{ token: 't', expirationTimestamp: ${expiry} }`) });
    await ask(api);
    await ask(api);
    expect(it.runs()).toBe(runs);
  });

  test('a plug-in that waits is ended by the signal', async () => {
    const it = await standIn();
    const stop = new AbortController();
    const answer = ask(apiOf(it, { user: it.plugin('void setInterval(() => {}, 1000)') }), stop.signal);
    await expect.poll(it.runs, { timeout: 60_000 }).toBe(1);
    stop.abort();
    await expect(answer).rejects.toThrow('did not finish in time');
  });

  test.each([
    ['a token file', (it: StandIn, token: string) => ({ tokenFile: it.write('token', token) })],
    [
      'a kubeconfig that kubectl rewrote',
      (_: StandIn, token: string) => ({ 'auth-provider': { config: { 'id-token': token } } }),
    ],
  ])('after a 401, %s is read again', async (_, userWith) => {
    const it = await standIn(refusing('old'));
    const api = apiOf(it, { user: userWith(it, 'old') });
    await expect(ask(api)).rejects.toMatchObject({ code: 401 });
    it.kubeconfig({ user: userWith(it, 'new') });
    await ask(api);
    expect(it.seen.at(-1)).toEqual({ authorization: 'Bearer new' });
  });

  test('those of a context that now names another server are not taken up', async () => {
    const it = await standIn(refusing('old'));
    const api = apiOf(it, { user: { token: 'old' } });
    it.kubeconfig({ user: { token: 'other' }, cluster: { server: `${it.server}/other` } });
    await expect(ask(api)).rejects.toMatchObject({ code: 401 });
  });
});

describe('a busy server', () => {
  test.each([429, 503])('%i with Retry-After is tried again, ten times at most', async (code) => {
    const it = await standIn((_, response, count) =>
      response.writeHead(count > 13 ? 200 : code, { 'retry-after': '0' }).end('{}'),
    );
    await expect(ask(apiOf(it))).rejects.toMatchObject({ code });
    expect(it.seen).toHaveLength(11);
    expect(await ask(apiOf(it))).toEqual({});
  });

  test('a connection that is reset is tried again', async () => {
    const it = await standIn((_, response, count) => (count > 1 ? response.end('{}') : response.destroy()));
    expect(await ask(apiOf(it))).toEqual({});
  });

  const collection = collectionOf(PODS, { namespace: 'shop' });
  function watching(api: Api) {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    return watch(api, { collection, objects: [], resourceVersion: '5' }, stop.signal, () => undefined);
  }

  test('a watch waits as long as it is asked to, and is down meanwhile', async () => {
    const it = await standIn((_, response) => response.writeHead(429, { 'retry-after': '600' }).end());
    const onNotice = vi.fn();
    const { outage } = watching(apiOf(it, {}, { onNotice }));
    await expect
      .poll(() => onNotice.mock.calls, { timeout: 60_000 })
      .toEqual([['The cluster is busy, and asks to wait 10m.']]);
    await expect.poll(outage, { timeout: 60_000 }).toMatchObject({ why: 'the watch on pods has not begun' });
    expect(it.seen).toHaveLength(1);
  });

  test('a watch gives way to a new listing if the server has gone back to an older version', async () => {
    const object = { code: 504, message: 'Timeout: Too large resource version: 5, current: 2' };
    const it = await standIn((_, response) => response.end(JSON.stringify({ type: 'ERROR', object })));
    const { ended, outage } = watching(apiOf(it));
    await ended;
    expect(outage()?.why).toContain('could not be resumed');
  });

  test('a listing whose next page has expired is read in one piece', async () => {
    const it = await standIn(({ url = '' }, response) => {
      const page = url.includes('limit')
        ? { metadata: { continue: 'a' }, items: [{}] }
        : { metadata: {}, items: [{}, {}] };
      response.writeHead(url.includes('continue') ? 410 : 200).end(JSON.stringify(page));
    });
    expect((await list(apiOf(it), collection, {}, new AbortController().signal)).objects).toHaveLength(2);
  });
});

test.each<[string, (it: StandIn) => object | string, ...string[]]>([
  ['Log in again, or check the credentials of context staging.', () => ({ user: { token: 'hunter2' } })],
  ['has no context "prod". Give --context one of: staging.', () => ({}), '--context', 'prod'],
  ['has no current context', () => ({ top: { 'current-context': null } })],
  ['has no cluster for the context "staging"', () => ({ context: { cluster: 'gone' } })],
  ['at line 2', () => 'users:\n- user: { token: hunter2 ]'],
  ['users.0.user.as-groups: Invalid input: expected array', () => ({ user: { 'as-groups': 'hunter2' } })],
  ['Cannot read the tokenFile', () => ({ user: { tokenFile: 'absent' } })],
  ['certificate and key of context staging are unusable', () => ({ user: { 'client-key-data': base64('hunter2') } })],
  ['proxy-url is no usable URL', () => ({ cluster: { 'proxy-url': 'ftp://a:hunter2@127.0.0.1' } })],
  ['needs a user as well: give --as', () => ({}), '--as-group', 'a'],
  [
    'cannot be run (ENOENT). Install it.',
    (it) => ({ user: it.plugin('', { command: './absent', installHint: 'Install it.' }) }),
  ],
  ['login exited with 3', (it) => ({ user: it.plugin('process.exit(3)') })],
  ['printed no ExecCredential', (it) => ({ user: it.plugin('"hunter2"') })],
  ['needs a terminal', (it) => ({ user: it.plugin('{}', { interactiveMode: 'Always' }) })],
])('the command says "%s", and quotes no secret', async (message, given, ...flags) => {
  const it = await standIn(refusing('hunter2'));
  const parts = given(it);
  const kubeconfig = typeof parts === 'string' ? it.write('config', parts) : it.kubeconfig(parts);
  const { status, stderr } = await run(['why', '--kubeconfig', kubeconfig, ...flags]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
  expect(stderr).not.toContain('hunter2');
});
