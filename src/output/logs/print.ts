import { prettyFactory } from 'pino-pretty';
import { LEVELS } from '../../core/log-line.js';
import { partsOf } from '../../core/observation.js';
import { formatTime } from '../../core/time.js';
import { citationsInWords } from '../citations.js';
import { printable, printableJson } from '../printable.js';
import { painter } from '../text/layout.js';
import type { LogLine } from './line.js';

const pinoFields = ({ level, at }: LogLine): { level: number; time?: number } => ({
  level: LEVELS[level],
  ...(at !== null && { time: Number(at / 1_000_000n) }),
});

export function* linesAsJson(lines: readonly LogLine[]): Generator<string> {
  for (const each of lines) {
    const { workload, message, path, line, record, count, findings } = each;
    const fields = { name: workload ?? undefined, msg: message, path, line, record, count, findings };
    yield `${printableJson({ ...pinoFields(each), ...fields })}\n`;
  }
}

/** Files and workloads are named only where there are several. `shown` is what earlier calls have printed. */
export function* linesAsText(
  lines: readonly LogLine[],
  colour: boolean,
  shown: { day?: string; workloads: Set<string> } = { workloads: new Set() },
): Generator<string> {
  const paint = painter(colour);
  const pretty = prettyFactory({
    colorize: colour,
    translateTime: 'UTC:HH:MM:ss.l',
    // The message is made printable and coloured here, so that cited lines stand out.
    messageFormat: ({ msg }) => (colour ? '\x1b[39m' : '') + String(msg),
  });
  const paths = [...new Set(lines.map(({ path }) => path))];
  const fileOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const shorten = new Set(paths.map(fileOf)).size === paths.length ? fileOf : (path: string) => path;
  for (const { workload } of lines) if (workload) shown.workloads.add(workload);
  const manyWorkloads = shown.workloads.size > 1;
  for (const each of lines) {
    const { at, workload, message, path, line, count, findings } = each;
    const day = at === null ? shown.day : formatTime(at).slice(0, 10);
    if (day !== shown.day) yield `${paint('strong', `${day} UTC`)}\n`;
    shown.day = day;
    const { namespace, name } = partsOf(workload ?? '');
    const parts = [
      paint('faint', printable(paths.length > 1 ? `${shorten(path)}:${line}` : `L${line}`)),
      findings.length ? paint('strong', printable(message)) : printable(message),
      count > 1 && paint('faint', `(×${count})`),
      paint('error', citationsInWords(findings)),
    ];
    yield pretty({
      ...pinoFields(each),
      ...(manyWorkloads && workload && { name: printable(`${namespace}/${name}`) }),
      msg: parts.filter(Boolean).join(' '),
    });
  }
}
