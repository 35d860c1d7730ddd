import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { printoutIn } from '../../../parsers/input/printouts.js';
import { check } from '../../../src/api/check.js';
import { folderWith } from './fixtures.js';

const fixture = (name: string): string => join('test/fixtures/printouts', name);
const ROLLOUTS = 'kubectl get rollouts,analysisruns,replicasets,pods,events';
const DEPLOYMENTS = 'kubectl get deployments,replicasets,pods,events';

it.each([
  ['describe-rollout.txt', '`kubectl describe`', `${ROLLOUTS} -n shop -o json`],
  ['describe-deployment.txt', '`kubectl describe`', `${DEPLOYMENTS} -n shop -o json`],
  ['get-events.txt', 'a table', `${ROLLOUTS} -o json`],
  ['rollouts-tree.txt', '`kubectl argo rollouts get`', `${ROLLOUTS} -n shop -o json`],
  ['ecs-events.json', '`aws ecs describe-services`', 'timeline'],
])('names %s, and what to give instead', async (name, what, wayOut) => {
  await expect(check([fixture(name)])).rejects.toThrow(new RegExp(`${what}.*${wayOut}`));
});

it.each([
  ['$ kubectl get sts -n db\nNAME    READY   AGE\nredis   2/3     4d', 'statefulsets,pods,events -n db '],
  [
    '> NAMESPACE   NAME   READY   UP-TO-DATE   AVAILABLE\n> shop        cart   1/3     1            1',
    `${DEPLOYMENTS} -A `,
  ],
  ['Name:         a\nNamespace:    $(reboot)\nCompletions:  1', 'jobs,pods,events -o json'],
])('takes the kind and the namespace from the text (%#)', (text, command) => {
  expect(printoutIn(text.split('\n'))?.wayOut).toContain(command);
});

async function noticed(path: string): Promise<[string, string[]]> {
  const notices: string[] = [];
  const { verdict } = await check([path], { onNotice: (notice) => notices.push(notice) });
  return [verdict, notices];
}

it('names kube-controller-manager’s log', async () => {
  const advice = expect.stringMatching(`kube-controller-manager.*${DEPLOYMENTS} -n shop`);
  expect(await noticed(fixture('controller-manager.log'))).toEqual(['unknown', [advice]]);
});

it('reads a log that is pasted below a table', async () => {
  const input = [fixture('get-events.txt'), 'samples/argo/outage/controller.log']
    .map((path) => readFileSync(path))
    .join('');
  expect(await noticed(join(folderWith({ input }), 'input'))).toEqual(['fail', [expect.stringContaining('a table')]]);
});

it.each(['README.md', 'README', 'docs/postmortem.md'])('reads a folder’s %s only when it is named', async (name) => {
  const [healthy, failing] = ['healthy', 'deep-cut'].map((kind) => readFileSync(`samples/timeline/open-${kind}.jsonl`));
  const folder = folderWith({ 'deploys.jsonl': healthy, [name]: `# Example\n\n~~~\n${failing}~~~\n` });
  expect(await noticed(folder)).toEqual(['pass', [expect.stringContaining(`${name}, which is a document`)]]);
  expect(await noticed(join(folder, name))).toEqual(['fail', []]);
});
