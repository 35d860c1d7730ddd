import type { InputRecord } from '../../src/core/record.js';
import { RECORDING_API, RECORDING_FORMAT } from '../../src/core/recording.js';
import { UnusableInput } from './files.js';

/** Much of a newer recording would still decode, and give a verdict that nobody could trust. */
export function refuseNewerRecording({ content }: InputRecord, path: string): void {
  if (typeof content === 'string' || content.apiVersion !== RECORDING_API) return;
  const format = Number(content.formatVersion);
  if (!(format > RECORDING_FORMAT)) return;
  const problem = `is a recording in format ${format}, and this version reads up to format ${RECORDING_FORMAT}`;
  throw new UnusableInput(path, problem, 'upgrade rollout-replay');
}
