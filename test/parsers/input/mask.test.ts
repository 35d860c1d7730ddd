import { describe, expect, it } from 'vitest';
import { mask } from '../../../parsers/input/mask.js';
import { logLine } from './fixtures.js';

const pod = (value: unknown) => ({ spec: { containers: [{ env: [{ name: 'MODE', value }] }] } });
const applied = (value: string) => `${JSON.stringify(pod(value))}\n`;
const annotated = (value: string) => ({
  metadata: { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': applied(value) } },
});
const response = (patch: unknown[]) => ({ allowed: true, patch: btoa(JSON.stringify(patch)) });
const digestOf = (value: unknown): string => (mask(pod(value)) as any).spec.containers[0].env[0].value;

const PLACES: Record<string, (value: string) => any> = {
  'an environment variable': pod,
  'the last applied configuration': annotated,
  'a patch of a value': (value) => ({ body: [{ op: 'replace', path: '/spec/containers/0/env/1/value', value }] }),
  "a webhook's patch": (value) => response([{ op: 'add', path: '/containers/0/env/-', value: { name: 'A', value } }]),
  'an analysis argument': (value) => ({ args: [{ name: 'api-token', value }] }),
  'a header': (value) => ({ headers: [{ key: 'Authorization', value }] }),
  'an OAuth secret': (value) => ({ oauth2: { clientSecret: value } }),
  "a container's flag": (value) => ({ args: [`--db-password=${value}`] }),
  'annotations in a log line': (value) => logLine(`subsFromAnnotations: map[last-applied:${applied(value)}]`),
  'annotations in a patch in a log line': (value) => logLine(`Patched: ${JSON.stringify(annotated(value))}`),
  'a JSON log entry': (value) => ({ level: 'info', msg: `Patching replicaset with patch: ${applied(value)}` }),
  'a terminal line': (value) => `INFO[0001] Patched: ${JSON.stringify(pod(value))}  rollout=cart`,
  'an error of the API server': (value) => ({ message: `[]EnvVar{EnvVar{Name:A,Value:${value},ValueFrom:nil}}` }),
};

describe('mask', () => {
  it.each(Object.entries(PLACES))('hides %s, and changes nothing else or again', (_, place) => {
    const secret = 'open "sesame" }';
    expect(mask(place(secret))).toEqual(place(digestOf(secret)));
    expect(mask(mask(place(secret)))).toEqual(place(digestOf(secret)));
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
    const harmless = () => ({ args: [{ name: 'service', value: 'cart' }], secretName: 'tls', key: 'password' });
    expect(mask(harmless())).toEqual(harmless());
    const line = logLine('Patched: {"status": {"value": "\\u003e 1"}}');
    expect(mask(line)).toBe(line);
  });
});
