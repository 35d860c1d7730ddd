// Messages that have lost the rest of their lines. They are taken to be about one Rollout.
import type { JsonObject } from '../../../src/core/json.js';
import { controller, rollouts } from './decode.js';
import { echoIn } from './echo.js';

/** No Kubernetes name has brackets. */
const UNKNOWN = '(unknown)';
/** A ReplicaSet is named `<rollout>-<hash>`, and a hash has no vowels. */
const REPLICA_SET =
  /\b(?:ReplicaSet|replica set|RS) '?(?:([a-z\d-]{1,63})\/)?([a-z\d][a-z\d.-]{0,252})-[b-df-hj-np-tv-xz\d]{5,10}(?![\w.-])/;
/** A Deployment's Events say this too. */
const AMBIGUOUS = /^Scaled (?:up|down) replica set /;

const says = (book: typeof rollouts, message: string): boolean =>
  book(message, { message, field: () => null }) !== undefined;

const isRolloutEcho = (message: string): boolean => echoIn(message)?.kind === 'Rollout';

/** The namespace and the Rollout that a message names. */
function namesIn(message: string): (string | undefined)[] {
  const echo = echoIn(message);
  return echo?.name ? [echo.namespace, echo.name] : (REPLICA_SET.exec(message)?.slice(1) ?? []);
}

export const knows = (message: string): boolean =>
  says(rollouts, message) || says(controller, message) || isRolloutEcho(message);

/** The controllers of analyses and experiments end their syncs in the Rollout's words. Is asked of each message in turn. */
function ownMessages(logsPatches: boolean): (message: string) => boolean {
  let othersSyncing = 0;
  return (message) => {
    if (/^Started syncing (?:Analysis|Experiment)/.test(message)) othersSyncing++;
    if (isRolloutEcho(message)) return echoIn(message)?.name === undefined;
    if (message === 'Patch status successfully') return !logsPatches && othersSyncing === 0;
    if (message !== 'Reconciliation completed' || othersSyncing === 0) return says(rollouts, message);
    othersSyncing--;
    return false;
  };
}

/** An entry for each message, or why they make no log. */
export function entriesOf(messages: readonly string[]): JsonObject[] | string {
  const known = messages.filter(knows);
  if (known.every((message) => AMBIGUOUS.test(message))) return 'a message that need not be the controller’s';
  const told = known.map(namesIn);
  const distinct = (group: number): string[] => [...new Set(told.flatMap((match) => match[group] ?? []))];
  const [namespace = UNKNOWN, otherNamespace] = distinct(0);
  const [rollout = UNKNOWN, otherRollout] = distinct(1);
  if (otherNamespace ?? otherRollout) return 'messages of several rollouts, without the field that tells them apart';
  const isOwn = ownMessages(known.some((message) => message.startsWith('Patched: ')));
  return messages.map((msg) => ({ level: 'info', msg, ...(isOwn(msg) && { namespace, rollout }) }));
}
