// The workloads that a user names, in kubectl's spellings.
import { groupOf } from '../../parsers/kinds.js';
import { InputError } from '../core/errors.js';
import { partsOf } from '../core/observation.js';
import type { Served } from './resources.js';

export interface Target {
  /** As it was written. */
  text: string;
  /** Those that it may be of. */
  kinds: string[];
  /** Null for all. */
  name: string | null;
}

/** Such as `deploy`, `deployments`, `deployment.apps` and `deployments.v1.apps`. */
function spellingsOf({ apiVersion, kind, name, shortNames }: Served): string[] {
  const suffixes = ['', `.${groupOf(apiVersion)}`, `.${apiVersion.split('/').reverse().join('.')}`];
  return [kind.toLowerCase(), name, ...shortNames].flatMap((word) => suffixes.map((suffix) => word + suffix));
}

/** With no words, the one target is every workload. */
export function targetsIn(words: readonly string[], workloads: readonly Served[]): Target[] {
  const all = workloads.map(({ kind }) => kind);
  const kindSpelled = (word: string): string | undefined =>
    workloads.find((each) => spellingsOf(each).includes(word.toLowerCase()))?.kind;
  if (!words.length) return [{ text: 'workloads', kinds: all, name: null }];
  return words.map((text) => {
    const [, spelling, name] = /^(?:([^/]+)\/)?([^/]+)$/.exec(text) ?? [];
    if (!name) throw new InputError(`"${text}" names no workload. Write KIND/NAME or NAME, as in deploy/web.`);
    if (!spelling) return { text, kinds: all, name };
    const kind = kindSpelled(spelling);
    if (kind) return { text, kinds: [kind], name };
    const kinds = all.join(', ').toLowerCase();
    throw new InputError(
      `"${spelling}" is none of this cluster’s kinds of workload: ${kinds}. A namespace goes after -n.`,
    );
  });
}

const NAMES_SHOWN = 10;

/** The ids that the target names. `denied` are the kinds that could not be listed. */
export function chosenBy(target: Target, ids: readonly string[], denied: readonly Served[], where: string): string[] {
  const { text, kinds, name } = target;
  const ofKind = ids.filter((id) => kinds.includes(partsOf(id).kind));
  const chosen = ofKind.filter((id) => name === null || partsOf(id).name === name);
  if (chosen.length) return chosen;

  const unseen = denied.filter(({ kind }) => kinds.includes(kind));
  const lacking = `permission to list ${unseen.map((each) => each.name).join(', ')}`;
  if (unseen.length === kinds.length)
    throw new InputError(`No ${lacking} in ${where}. Check -n; deploy/role.yaml grants what why needs.`);
  const others = [...new Set(ofKind.map((id) => `${partsOf(id).kind.toLowerCase()}/${partsOf(id).name}`))];
  const more = others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : '';
  const wayOut = others.length
    ? `It has ${others.slice(0, NAMES_SHOWN).join(', ')}${more}.`
    : 'Check the context and the namespace.';
  throw new InputError(`Found no ${text} in ${where}${unseen.length ? `, with no ${lacking}` : ''}. ${wayOut}`);
}
