import type { ControllerLine } from '../src/core/log-line.js';
import type { Decoded, Observation } from '../src/core/observation.js';
import type { InputRecord, Source } from '../src/core/record.js';
import { type Instant, parseTime } from '../src/core/time.js';
import { decodeLogLine, readEventMessage, timeOf } from './argo/log/decode.js';
import { entriesOf, knows } from './argo/log/messages.js';
import { readableLine } from './argo/log/readable.js';
import type { Vocabulary } from './input/envelopes/messages.js';
import { type Shape, shapeOf } from './input/shape.js';

/** The messages that are recognised without the rest of their lines. */
export const VOCABULARY: Vocabulary = { knows, entriesOf };

type Decoder = (record: InputRecord, role: Source['role']) => Decoded;

/** What each record says, in order. It keeps no state, so stored records decode as they did when they were read. */
export async function decodeBatch(records: readonly InputRecord[], role: Source['role']): Promise<Decoded[]> {
  const decoded: Decoded[] = [];
  let shape: Shape | null | undefined;
  let decoder: Decoder | undefined;
  for (const record of records) {
    const { content } = record;
    // Text becomes a record only if it is a log line.
    const own = typeof content === 'string' ? 'log-line' : shapeOf(content);
    if (!decoder || own !== shape) decoder = DECODERS.get(`${own} ${role}`) ?? (await loadDecoder(own, role));
    shape = own;
    decoded.push(decoder(record, role));
  }
  return decoded;
}

const DECODERS = new Map<string, Decoder>();

async function loadDecoder(shape: Shape | null, role: Source['role']): Promise<Decoder> {
  const decoder = await decoderFor(shape, role);
  DECODERS.set(`${shape} ${role}`, decoder);
  return decoder;
}

/** The decoders of documents need zod, which takes longer to load than a short log takes to judge. */
async function decoderFor(shape: Shape | null, role: Source['role']): Promise<Decoder> {
  if (role === 'spec' && shape !== 'object') return () => 'unrelated';
  switch (shape) {
    case 'log-line':
    case 'log-entry':
      return decodeLogLine;
    case 'admission':
    case 'audit-event':
    case 'watch-event':
    case 'object': {
      const { decodeKubernetes } = await import('./kubernetes/decode.js');
      return (record) => withEventsRead(decodeKubernetes(record, role));
    }
    case 'timeline':
      return (await import('./timeline/decode.js')).decodeTimeline;
    case 'timeline-row':
      return (await import('./timeline/row.js')).decodeRow;
    case null:
      return () => ({ skipped: 'a record of no known kind' });
  }
}

/** The Argo controller words its Events as it does its log. */
function withEventsRead(decoded: Decoded): Decoded {
  for (const { subject, fact } of Array.isArray(decoded) ? decoded : [])
    if (fact.type === 'event' && subject.startsWith('Rollout/')) fact.said = readEventMessage(fact.message);
  return decoded;
}

/** A record as a line of a controller's log, if it is one. */
export const controllerLineOf = (record: InputRecord, [first]: readonly Observation[]): ControllerLine | null =>
  isLogLine(record) ? readableLine(record, first?.fact) : null;

export const isLogLine = ({ content }: InputRecord): boolean =>
  typeof content === 'string' || shapeOf(content) === 'log-entry';

/** A log line's own time, which is the same whoever collected it, and is there even if the line holds no fact. */
export const writtenAt = ({ content }: InputRecord): Instant | null =>
  typeof content === 'string'
    ? timeOf(/^(?:time="?|[A-Z]{4}\[)([^" \]]+)/.exec(content)?.[1] ?? '')
    : parseTime(content.time);
