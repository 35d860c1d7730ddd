import { describe, expect, it } from 'vitest';
import { mask } from '../../../parsers/input/mask.js';
import { logLine } from './fixtures.js';
import { maskByName } from '../../../parsers/input/masking/names.js';
import { maskByPosition } from '../../../parsers/input/masking/positions.js';

const pod = (value: unknown) => ({ spec: { containers: [{ env: [{ name: 'MODE', value }] }] } });
const applied = (value: string) => `${JSON.stringify(pod(value))}\n`;

const response = (patch: unknown[]) => ({ allowed: true, patch: btoa(JSON.stringify(patch)) });
const digestOf = (value: unknown): string => (mask(pod(value)) as any).spec.containers[0].env[0].value;

const PLACES: Record<string, (value: string) => any> = {
  'an environment variable': pod,
  'a manifest in a string': (value) => ({ RequestObject: applied(value) }),
  'a patch of a value': (value) => ({ body: [{ op: 'replace', path: '/spec/containers/0/env/1/value', value }] }),
  "a webhook's patch": (value) => response([{ op: 'add', path: '/containers/0/env/-', value: { name: 'A', value } }]),
  'an analysis argument': (value) => ({ args: [{ name: 'api-token', value }] }),
  'a header': (value) => ({ headers: [{ key: 'Authorization', value }] }),
  'an OAuth secret': (value) => ({ oauth2: { clientSecret: value } }),
  "a container's flag": (value) => ({ args: [`--db-password=${value}`] }),
  'a manifest in a Go map': (value) => logLine(`Annotated: map[last-applied:${applied(value)}]`),
  'a manifest in a patch in a log line': (value) => logLine(`Patched: ${JSON.stringify({ last: applied(value) })}`),
  'a JSON log entry': (value) => ({ level: 'info', msg: `Patching replicaset with patch: ${applied(value)}` }),
  'a terminal line': (value) => `INFO[0001] Patched: ${JSON.stringify(pod(value))}  rollout=cart`,
  'an error of the API server': (value) => ({ message: `[]EnvVar{EnvVar{Name:A,Value:${value},ValueFrom:nil}}` }),
};

const patch = (path: string, value: unknown) => ({ body: [{ op: 'add', path, value }] });
const probe = (httpGet: object) => ({ readinessProbe: { httpGet } });

const POSITIONS: Record<string, (value: string) => any> = {
  'an argument after a flag': (value) => ({ args: ['--dsn', value, '-p', value, `--url=${value}`] }),
  'a shell command': (value) => ({ exec: { command: [value] } }),
  'an analysis argument of any name': (value) => ({ args: [{ name: 'service', value }] }),
  'a cookie': (value) => probe({ httpHeaders: [{ name: 'Cookie', value }] }),
  'a map of headers': (value) => ({ headers: { request: { set: { 'x-auth': value } } } }),
  'a probe’s query': (value) => probe({ path: `/healthz?${value}` }),
  'another tool’s annotation': (value) => ({ annotations: { 'example.com/hook': value } }),
  'a provider': (value) => ({ metrics: [{ name: 'errors', provider: { web: { jsonBody: { any: [value] } } } }] }),
  'a patch of an argument': (value) => patch('/spec/containers/0/args/1', value),
  'a patch of the arguments': (value) => patch('/spec/containers/0/args', [value]),
  'a patch of an annotation': (value) => patch('/metadata/annotations/example.com~1hook', value),
  'a webhook’s patch of a command': (value) => response(patch('/containers/0/command/-', value).body),
  'arguments in a log line': (value) => logLine(`Patched: ${JSON.stringify({ args: [value] })}`),
  'annotations as Go prints them': (value) => logLine(`subsFromAnnotations: map[${value}]`),
  'arguments as Go prints them': (value) => ({ message: `Container{Args:[]string{${value}}, WorkingDir:""}` }),
  'a URL in a log line': (value) => logLine(`Get "https://${value}@example.com:8443/q?${value}": EOF`),
  'a URL in a message': (value) => ({ message: `Get amqp://${value}@example.com/q?${value}: timeout (3).` }),
};

describe('mask by position', () => {
  it.each(Object.entries(POSITIONS))('hides %s, and changes nothing else or again', (_, place) => {
    const secret = 'open:se/sa=me';
    expect(mask(place(secret))).toEqual(place(digestOf(secret)));
    expect(mask(mask(place(secret)))).toEqual(place(digestOf(secret)));
  });

  it.each(Object.entries({ ...PLACES, ...POSITIONS }))('gives one text for %s, masked before or not', (_, place) => {
    for (const secret of ['--token=a', 'https://a:b@c/?d', applied('https://a:b@c'), '{"args":["--key=a","b"']) {
      expect(mask(maskByName(place(secret)))).toEqual(mask(place(secret)));
    }
  });

  it('hides a query past an ampersand that Go escaped, as it does a plain one', () => {
    const line = (and: string) => logLine(`Patched: {"status":{"message":"Get http://a/b?c=d${and}key=sesame: EOF"}}`);
    expect(mask(line('\\u0026'))).toBe(mask(line('&')));
    expect(mask(line('&'))).not.toContain('sesame');
  });

  it('hides arguments in a line that was cut', () => {
    const line = logLine('Patched: {"args":["--password","open sesame"]}');
    expect(mask(line.slice(0, line.indexOf('same')))).not.toContain('open');
  });

  it('keeps what replay reads and what people are told', () => {
    const kept = () => ({
      annotations: {
        'rollout.argoproj.io/revision': '2',
        'deployment.kubernetes.io/max-replicas': '5',
        'scale-down-deadline': '2026-03-02T10:00:00Z',
        'kubectl.kubernetes.io/restartedAt': '2026-03-02T10:00:00Z',
        'nginx.ingress.kubernetes.io/canary-weight': '20',
        'alb.ingress.kubernetes.io/actions.web': '{"ForwardConfig":{"TargetGroups":[]}}',
      },
      labels: { command: 'serve', provider: 'aws' },
      image: 'registry.example:5000/cart@sha256:0a1b',
      imageID: 'docker-pullable://cart@sha256:0a1b',
      message: 'Readiness probe failed: Get "http://10.0.0.1:8080/@me": connection refused',
      requestURI: '/apis/apps/v1/deployments?dryRun=All',
      steps: [
        { setWeight: 20 },
        { analysis: { args: [{ name: 'hash', valueFrom: { podTemplateHashValue: 'Latest' } }] } },
      ],
    });
    expect(mask(kept())).toEqual(kept());
  });
});

describe('mask', () => {
  it.each(Object.entries(PLACES))('hides %s, and changes nothing else or again', (_, place) => {
    const secret = 'open "sesame" }';
    expect(mask(place(secret))).toEqual(place(digestOf(secret)));
    expect(mask(mask(place(secret)))).toEqual(place(digestOf(secret)));
  });

  it.each(Object.entries({ ...PLACES, ...POSITIONS }))('finds %s wherever the two passes would', (_, place) => {
    const documents = () => ({ list: [[place('a')], '--token=a'], inner: { any: place('https://a:b@c'), token: 'a' } });
    expect(mask(documents())).toEqual(maskByPosition(maskByName(documents())));
  });

  it.each(['spec', 'managedFields', 'annotations', 'value'])('refuses to go too deep under %s', (key) => {
    const fiveDeep = () => ({ items: [{ [key]: [{}] }] });
    expect(mask(fiveDeep(), 5)).toEqual(fiveDeep());
    expect(() => mask(fiveDeep(), 4)).toThrow(RangeError);
  });

  it('shows that a value changed, but not how it was written', () => {
    expect(digestOf('80')).toMatch(/^masked:[0-9a-f]+$/);
    expect(digestOf('80')).not.toBe(digestOf('81'));
    expect(digestOf('80')).toBe(digestOf(80));
  });

  it('hides a value in a line that was cut', () => {
    const line = logLine(`Patched: ${applied('open sesame')}`);
    for (const end of ['same', '}]}]']) expect(mask(line.slice(0, line.indexOf(end)))).not.toContain('open');
  });

  it('leaves alone what is no secret', () => {
    const harmless = () => ({ tolerations: [{ key: 'pool', value: 'cart' }], secretName: 'tls', key: 'password' });
    expect(mask(harmless())).toEqual(harmless());
    const line = logLine('Patched: {"status": {"value": "\\u003e 1"}}');
    expect(mask(line)).toBe(line);
  });
});
