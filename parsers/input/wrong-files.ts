// Files that are often given by mistake, and what to give instead.
import type { InputRecord } from '../../src/core/record.js';
import { UnusableInput } from './files.js';
import { shapeOf } from './shape.js';

const BINARIES: [offset: number, magic: string, what: string, wayOut: string][] = [
  [257, 'ustar\0', 'a tar archive', 'unpack it with tar -xf and give the folder'],
  [257, 'ustar  \0', 'a tar archive', 'unpack it with tar -xf and give the folder'],
  [0, 'PK\x03\x04', 'a zip archive or a workbook', 'unzip it and give the folder, or save the sheet as CSV'],
  [8, 'DUCK', 'a DuckDB database', 'give it as --db FILE'],
  [0, '\xfd7zXZ', 'compressed with xz', 'pipe it in through xz -dc'],
  [4, '1AY&SY', 'compressed with bzip2', 'pipe it in through bzip2 -dc'],
  [0, 'PAR1', 'a Parquet file', 'export its rows as JSON lines or CSV'],
  [0, 'LPKSHHRH', 'a systemd journal', 'pipe it in through journalctl -o json --file'],
  [0, '%PDF-', 'a PDF', 'give the text that it was made from'],
];

/** Bytes that are not UTF-8, and controls that no log has. A log that was rotated in place may have zeros. */
// eslint-disable-next-line no-control-regex
const NOT_TEXT = /[\x01-\x07\x0e-\x1a\ufffd]/g;

/** Throws unless a file that begins with these bytes, which decode to `text`, is text. */
export function refuseBinary(path: string, head: Buffer, text: string): void {
  for (const [offset, magic, what, wayOut] of BINARIES) {
    const matches = head.toString('latin1', offset, offset + magic.length) === magic;
    if (matches) throw new UnusableInput(path, `is ${what}`, wayOut);
  }
  const sample = text.slice(0, 4096).replaceAll('\0', '');
  if ((sample.match(NOT_TEXT)?.length ?? 0) > sample.length / 5) throw new UnusableInput(path, 'is a binary file');
}

const FETCH = 'kubectl logs -n argo-rollouts deploy/argo-rollouts';
const ARGO_CD = /\b(?:application|app-namespace|dest-server|grpc\.service)(?:=|":)|ArgoCD|argocd-/;
const OF_ROLLOUT = /\b(?:rollout|analysisrun|experiment)(?:=|":)|Argo Rollouts/;
const INFORMS = /\blevel(?:=|":")(?:info|debug)|^(?:INFO|DEBU)\[/;
const WARNS = /\blevel(?:=|":")(?:warn|error)|^(?:WARN|ERRO)\[/;

/** Tells the controller's log from its look-alikes: any program that logs with logrus writes lines of the same shape. */
export class LogIdentity {
  private readonly seen = { log: false, argoCd: false, rollouts: false, info: false, warning: false };
  private isRight = false;

  /** `telling` is whether the record gave an observation about a workload. */
  see({ content }: InputRecord, telling: boolean): void {
    if (this.isRight) return;
    const { seen } = this;
    if (typeof content === 'string' || shapeOf(content) === 'log-entry') {
      const line = typeof content === 'string' ? content : JSON.stringify(content);
      seen.log = true;
      seen.argoCd ||= ARGO_CD.test(line);
      seen.rollouts ||= telling || OF_ROLLOUT.test(line);
      seen.info ||= INFORMS.test(line);
      seen.warning ||= WARNS.test(line);
      this.isRight = seen.rollouts && seen.info;
    } else this.isRight = telling;
  }

  /** Completes a sentence that begins with the file's name. Null if nothing is amiss. */
  get doubt(): string | null {
    const { log, argoCd, rollouts, warning } = this.seen;
    if (this.isRight || !log) return null;
    if (rollouts) {
      const wayOut = 'Decisions are logged at level info: run the controller with --loglevel info, or drop the filter';
      return warning ? `has only warnings and errors. ${wayOut}` : null;
    }
    const what = argoCd ? 'looks like Argo CD’s log' : 'names no Rollout, so it may be an application’s log';
    return `${what}. Fetch the Argo Rollouts controller’s with \`${FETCH}\``;
  }
}
