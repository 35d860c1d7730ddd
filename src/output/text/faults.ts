// The known faults for a terminal.
import type { KnownFault } from '../../core/report.js';
import { listed, plural } from '../../core/words.js';
import { stated, titleOf } from '../phrases.js';
import { printable } from '../printable.js';
import { WIDTH, blocks, labelled, painter, wrap } from './layout.js';

type Explained = KnownFault & { rules: string[]; workaround: string };

const fixOf = ({ fixedIn }: KnownFault): string => (fixedIn ? `fixed in ${fixedIn}` : 'no fix released');

export function faultAsText(fault: Explained, colour: boolean): string {
  const paint = painter(colour);
  const { project, upstream, title, affects, rules, workaround, url } = fault;
  const terms = stated({
    Affects: `${titleOf(project)} ${affects}; ${fixOf(fault)}.`,
    'Shows as': listed(rules),
    Do: workaround,
    See: url,
  });
  const lines = blocks(
    wrap(`#${upstream} ${title}`, WIDTH).map((line) => paint('strong', line)),
    terms.flatMap(([label, text]) => labelled(label, [text], paint)),
  );
  return `${lines.join('\n')}\n`;
}

export function faultsAsText(faults: readonly Explained[], version: string, colour: boolean): string {
  const lines = faults.flatMap((fault) =>
    labelled(`#${fault.upstream}`, [`${fault.title} (${fixOf(fault)}).`], painter(colour)),
  );
  const total = `Argo Rollouts ${printable(version)} has ${plural(faults.length, 'known fault')}.`;
  return `${blocks(lines, [total, 'rollout-replay verify tells which of them your manifests can meet.']).join('\n')}\n`;
}
