// What tools print for people to read. It is recognised and never parsed: the same tool gives the whole objects.
import { withoutMargins } from './paste/margins.js';

export interface Printout {
  what: string;
  wayOut: string;
}

const DESCRIBE = /^Name: {2,}\S+\s*\nNamespace: +\S|^ *Type {2,}Reason {2,}Age {2,}From {2,}Message/m;
const PLUGIN_TREE = /^NAME {2,}KIND {2,}STATUS {2,}AGE|^Status: +[✔✖◌॥?] |──# revision:\d/m;
const TABLE = /^(?:NAMESPACE {2,})?(?:NAME|LAST SEEN)(?: {2,}|\t)[A-Z][A-Z-]+(?: {2,}|\t)[A-Z]/m;
const ECS_SERVICE = /\b(?:desiredCount|runningCount)"?: *\d|\(service [\w-]+\) /;
const CONTROLLER_MANAGER = new RegExp(
  [
    /\b(?:controllermanager|(?:deployment|daemon|job|node_lifecycle)_controller|replica_set|stateful_set(?:_control)?)\.go:\d/,
    /\blogger(?:=|":)"(?:deployment|replicaset|statefulset|daemonset|job)-controller"/,
    /\bevent\.go:\d+\] .{0,300}?\b[Kk]ind[:=]"(?:Deployment|ReplicaSet|StatefulSet|DaemonSet|Job)"/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** The first whose signs are in the text. A cluster without Argo refuses a request that names Rollouts. */
const RESOURCES: [signs: RegExp, resources: string][] = [
  [/flagger|\bcanar(?:y\/|ies\b)|STATUS +WEIGHT/i, 'canaries,deployments,replicasets'],
  [/\b[Rr]ollouts?\b|AnalysisRun|DESIRED +CURRENT +UP-TO-DATE/, 'rollouts,analysisruns,replicasets'],
  [/statefulset|^Update Strategy:|^NAME +READY +AGE/im, 'statefulsets'],
  [/daemonset|Number of Nodes Scheduled|UP-TO-DATE +AVAILABLE +NODE SELECTOR/i, 'daemonsets'],
  [/\bjob(?:\.batch)?\/|^Completions:| COMPLETIONS /im, 'jobs'],
];

function fetchObjects(text: string): string {
  const resources = RESOURCES.find(([signs]) => signs.test(text))?.[1] ?? 'deployments,replicasets';
  const [, namespace] = /(?:\bNamespace: *"?| -n | --namespace[= ])([a-z\d][a-z\d-]{0,62})(?=["\s]|$)/.exec(text) ?? [];
  // With neither, the printout was of the current namespace, and so is this.
  const everywhere = /^NAMESPACE {2}|\.go:\d/m.test(text) ? ' -A' : '';
  const scope = namespace ? ` -n ${namespace}` : everywhere;
  return `run \`kubectl get ${resources},pods,events${scope} -o json --show-managed-fields | rollout-replay check -\``;
}

const writeTimeline = (): string =>
  'poll it into a timeline, as CSV or JSON rows of time, service, revision, status, desired and available ' +
  '(see docs/timeline.md)';

const PRINTOUTS: [signs: RegExp, what: string, wayOut: (text: string) => string][] = [
  [PLUGIN_TREE, 'the output of `kubectl argo rollouts get`', (text) => fetchObjects(`Rollout\n${text}`)],
  [DESCRIBE, 'the output of `kubectl describe`', fetchObjects],
  [TABLE, 'a table that kubectl printed', fetchObjects],
  [CONTROLLER_MANAGER, 'kube-controller-manager’s log', fetchObjects],
  [ECS_SERVICE, 'the output of `aws ecs describe-services`', writeTimeline],
];

/** Goes by a source's first lines. */
export function printoutIn(head: readonly string[]): Printout | null {
  const text = head.map((line) => withoutMargins(line.slice(0, 1000)).trim()).join('\n');
  const [, what, wayOut] = PRINTOUTS.find(([signs]) => signs.test(text)) ?? [];
  return what && wayOut ? { what, wayOut: wayOut(text) } : null;
}
