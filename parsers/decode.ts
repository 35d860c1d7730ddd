import { lookUp } from '../src/core/collections.js';
import type { ControllerLine } from '../src/core/log-line.js';
import { type Decoded, type Fact, type Observation, partsOf } from '../src/core/observation.js';
import type { InputRecord, Source } from '../src/core/record.js';
import { type Instant, parseTime } from '../src/core/time.js';
import { decodeLogLine, readEventMessage } from './argo/log/decode.js';
import { entriesOf, knows } from './argo/log/messages.js';
import { readableLine } from './argo/log/readable.js';
import { decodeFlaggerLine, flaggerLine, flaggerTime, mayBeFlaggers } from './flagger/log.js';
import { readCanaryMessage } from './flagger/messages.js';
import { FLAGGER_VOCABULARY } from './flagger/vocabulary.js';
import type { Vocabulary } from './input/envelopes/messages.js';
import { type Shape, shapeOf } from './input/shape.js';

/** The messages that are recognised without the rest of their lines. */
export const VOCABULARY: Vocabulary = {
  knows: (message) => knows(message) || FLAGGER_VOCABULARY.knows(message),
  entriesOf: (messages) => (messages.some(knows) ? entriesOf(messages) : FLAGGER_VOCABULARY.entriesOf(messages)),
};

/** By the kind of workload, for the controllers that word their Events as they do their logs. */
const EVENT_READERS: Record<string, (message: string) => Fact | null> = {
  Rollout: readEventMessage,
  Canary: readCanaryMessage,
};

const decodeAnyLine = (record: InputRecord): Decoded =>
  (mayBeFlaggers(record.content) && decodeFlaggerLine(record)) || decodeLogLine(record);

type Decoder = (record: InputRecord, role: Source['role']) => Decoded;

/** What each record says, in order. It keeps no state, so stored records decode as they did when they were read. */
export async function decodeBatch(records: readonly InputRecord[], role: Source['role']): Promise<Decoded[]> {
  // Text becomes a record only if it is a log line.
  const shapes = records.map(({ content }) => (typeof content === 'string' ? 'log-line' : shapeOf(content)));
  const decoders = DECODERS[role];
  for (const shape of new Set(shapes)) if (!decoders.has(shape)) decoders.set(shape, await decoderFor(shape, role));
  return records.map((record, i) => (decoders.get(shapes[i] ?? null) as Decoder)(record, role));
}

/** Those that have been loaded. */
const DECODERS: Record<Source['role'], Map<Shape | null, Decoder>> = { records: new Map(), spec: new Map() };

/** The decoders of documents need zod, which takes longer to load than a short log takes to judge. */
async function decoderFor(shape: Shape | null, role: Source['role']): Promise<Decoder> {
  if (role === 'spec' && shape !== 'object') return () => 'unrelated';
  switch (shape) {
    case 'log-line':
    case 'log-entry':
      return decodeAnyLine;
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

function withEventsRead(decoded: Decoded): Decoded {
  for (const { subject, fact } of Array.isArray(decoded) ? decoded : [])
    if (fact.type === 'event') fact.said = lookUp(EVENT_READERS, partsOf(subject).kind)?.(fact.message) ?? null;
  return decoded;
}

/** A record as a line of a controller's log, if it is one. */
export const controllerLineOf = (record: InputRecord, [first]: readonly Observation[]): ControllerLine | null =>
  isLogLine(record) ? (flaggerLine(record, first?.fact) ?? readableLine(record, first?.fact)) : null;

export const isLogLine = ({ content }: InputRecord): boolean =>
  typeof content === 'string' || shapeOf(content) === 'log-entry';

/** A log line's own time, which is the same whoever collected it, and is there even if the line holds no fact. */
export const writtenAt = ({ content }: InputRecord): Instant | null =>
  (mayBeFlaggers(content) && flaggerTime(content)) || argoTime(content);

const argoTime = (content: InputRecord['content']): Instant | null =>
  typeof content === 'string'
    ? parseTime(/^(?:time="?|[A-Z]{4}\[)([^" \]]+)/.exec(content)?.[1])
    : parseTime(content.time);
