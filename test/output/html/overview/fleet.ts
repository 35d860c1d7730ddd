// A small fleet: two clusters that both have the outage's workload.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ingest } from '../../../../src/api/ingest.js';
import type { OverviewData } from '../../../../src/output/html/overview/data.js';

const ROOT = join(import.meta.dirname, '../../../..');
export const recording = (name: string): string => join(ROOT, 'test/fixtures/recordings', name);
export const OUTAGE = join(ROOT, 'samples/argo/outage');

/** A cluster's name is the user's text, in the page, in SQL and in a shell. */
export const ODD = `us</script><img src=x onerror=alert(1)> it's $HOME`;

export async function ingestFleet(db: string): Promise<void> {
  const others = [
    'deploy-blocked-crash-loop',
    'deploy-rollback',
    'argo-canary-healthy-v1.9.1',
    'argo-missing-template-v1.9.1',
  ];
  await ingest([OUTAGE, ...others.map(recording)], { db, cluster: 'eu' });
  await ingest([OUTAGE], { db, cluster: ODD });
}

export function dataIn<Data = OverviewData>(path: string): Data {
  const [, packed = ''] = /application\/gzip">([^<]*)/.exec(readFileSync(path, 'utf8')) ?? [];
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as Data;
}
