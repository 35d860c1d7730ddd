// Files that are often given by mistake, and what to give instead.
import { CONTROLLER, type Observation } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { UnusableInput } from './files.js';
import { shapeOf } from './shape.js';

/** These hold bits of text that would pass for a damaged log. */
const CONTAINERS: [suffix: RegExp, what: string, wayOut: string][] = [
  [/\.(?:tar|tar\.gz|tgz|zip)$/i, 'an archive', 'unpack it and give the folder'],
  [/\.xlsx?$/i, 'a workbook', 'save the sheet as CSV'],
  [/\.duckdb$/i, 'a database', 'give it as --db FILE'],
  [/\.(?:xz|bz2)$/i, 'compressed with neither gzip nor zstd', 'unpack it, or pipe it in'],
  [/\.parquet$/i, 'a Parquet file', 'export its rows as JSON lines or CSV'],
  [/\.journal$/i, 'a systemd journal', 'pipe it in through journalctl -o json --file'],
];

export function refuseContainer(path: string): void {
  for (const [suffix, what, wayOut] of CONTAINERS)
    if (suffix.test(path)) throw new UnusableInput(path, `is ${what}`, wayOut);
}

const DOCUMENT = /\.(?:md|markdown|mdx|rst|adoc|html?)$|(?:^|[\\/])(?:readme|notes|changelog)(?:\.txt)?$/i;

/** What a folder's README quotes is an example, or a copy of the records beside it. */
export function refuseDocument(path: string): void {
  if (DOCUMENT.test(path)) throw new UnusableInput(path, 'is a document', 'name it to read the records that it quotes');
}

/** A selector reaches the leader as well as the standby, but gives ten lines of each unless `--tail` says otherwise. */
const FETCH = 'kubectl logs -n argo-rollouts -l app.kubernetes.io/name=argo-rollouts --tail=-1 --prefix';
const ARGO_CD = /\b(?:application|app-namespace|dest-server|grpc\.service)(?:=|":)|ArgoCD|argocd-/;
const OF_ROLLOUT = /\b(?:rollout|analysisrun|experiment)(?:=|":)|Argo Rollouts/;
const INFORMS = /\blevel(?:=|":")(?:info|debug)|^(?:INFO|DEBU)\[/;
const WARNS = /\blevel(?:=|":")(?:warn|error)|^(?:WARN|ERRO)\[/;

/** Tells the controller's log from its look-alikes: any program that logs with logrus writes lines of the same shape. */
export class LogIdentity {
  private readonly seen = { log: false, argoCd: false, rollouts: false, info: false, warning: false };
  private isRight = false;

  see(items: readonly { record: InputRecord; observations: readonly Observation[] }[]): void {
    for (const { record, observations } of items) {
      if (this.isRight) return;
      this.seeRecord(record, (observations[0]?.subject ?? CONTROLLER) !== CONTROLLER);
    }
  }

  /** `namesWorkload` is whether the record gave an observation about a workload. */
  private seeRecord({ content }: InputRecord, namesWorkload: boolean): void {
    const { seen } = this;
    if (typeof content === 'string' || shapeOf(content) === 'log-entry') {
      const line = typeof content === 'string' ? content : JSON.stringify(content);
      seen.log = true;
      seen.argoCd ||= ARGO_CD.test(line);
      seen.rollouts ||= namesWorkload || OF_ROLLOUT.test(line);
      seen.info ||= INFORMS.test(line);
      seen.warning ||= WARNS.test(line);
      this.isRight = seen.rollouts && seen.info;
    } else this.isRight = namesWorkload;
  }

  get namesWorkload(): boolean {
    return this.isRight || this.seen.rollouts;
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
