// The instructions that cut, alter or continue an incident's log.
//
//   start at: TEXT                 drops the lines before the first that holds TEXT
//   end with: TEXT                 ends the log with the first sync that holds TEXT
//   first lines: N                 drops the rest
//   keep: TEXT                     drops the lines that lack TEXT, as grep does
//   replace: OLD => NEW            alters every line
//   insert: TEXT => MESSAGE        adds a line about the controller itself, before the first sync that holds TEXT
//   after Ns: MESSAGE              adds one at the end
//   every Ns, N syncs: MESSAGES    adds syncs. ` | ` parts the lines of one, and ` || ` those that take turns

function indexOf(lines: string[], text: string, from = 0): number {
  const index = lines.findIndex((line, i) => i >= from && line.includes(text));
  if (index < 0) throw new Error(`No line holds ${text}`);
  return index;
}

/** A line so long after the log's last. Fields may follow the message in square brackets. */
function lineAfter(lines: string[], seconds: number, text: string, fields = ''): string {
  const last = Date.parse(/time="(.*?)"/.exec(lines.at(-1) ?? '')?.[1] ?? '');
  const time = new Date(last + Math.floor(seconds) * 1000).toISOString().replace('.000', '');
  const [, message, own = ''] = /^(.*?)(?: \[(\w+=.*)\])?$/.exec(text) ?? [];
  return [`time="${time}" level=info msg=${JSON.stringify(message)}`, own, fields].filter(Boolean).join(' ');
}

function syncsAfter(lines: string[], seconds: number, count: number, text: string): string[] {
  const workload = /namespace=\S+ rollout=\S+/.exec(lines.join('\n'))?.[0];
  const turns = text.split(' || ').map((turn) => turn.split(' | '));
  return Array.from({ length: count }, (_, i) =>
    ['Started syncing rollout', ...(turns[i % turns.length] ?? []), 'Reconciliation completed [time_ms=5]'].map(
      (message) => lineAfter(lines, seconds * (i + 1), message, workload),
    ),
  ).flat();
}

export function edit(lines: string[], instruction: string): string[] {
  const [, verb = '', text = ''] = /^(.*?): (.*)/.exec(instruction) ?? [];
  const [seconds = 0, count = 0] = verb.match(/[\d.]+/g)?.map(Number) ?? [];
  switch (verb.replace(/[\d.]+/g, 'N').replace(/ sync$/, ' syncs')) {
    case 'start at':
      return lines.slice(indexOf(lines, text));
    case 'end with':
      return lines.slice(0, indexOf(lines, 'Reconciliation completed', indexOf(lines, text)) + 1);
    case 'first lines':
      return lines.slice(0, Number(text));
    case 'keep':
      return lines.filter((line) => line.includes(text));
    case 'replace': {
      const [old = '', fresh = ''] = text.split(' => ');
      indexOf(lines, old);
      return lines.map((line) => line.replace(old, fresh));
    }
    case 'insert': {
      const [anchor = '', message = ''] = text.split(' => ');
      const start = lines.slice(0, indexOf(lines, anchor)).findLastIndex((line) => line.includes('Started syncing'));
      return lines.toSpliced(start, 0, lineAfter(lines.slice(0, start + 1), 0, message));
    }
    case 'after Ns':
      return [...lines, lineAfter(lines, seconds, text)];
    case 'every Ns, N syncs':
      return [...lines, ...syncsAfter(lines, seconds, count, text)];
    default:
      throw new Error(`Unknown instruction: ${instruction}`);
  }
}
