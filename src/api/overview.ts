import type { DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../core/collections.js';
import type { Fleet, Incident } from '../core/fleet.js';
import type { Report } from '../core/report.js';
import { parseTime } from '../core/time.js';
import { shellWord } from '../core/words.js';
import { compose } from '../output/html/compose.js';
import type { PageData, Section } from '../output/html/data.js';
import { htmlOf } from '../output/html/document.js';
import { type OverviewData, keyOfIncident, shownInFull } from '../output/html/overview/data.js';
import { summaryOf } from '../output/html/overview/words.js';
import { reading } from '../store/database.js';
import { isCurrent } from '../store/derived.js';
import { type Excerpt, excerptsOf } from '../store/excerpt.js';
import { readFleet } from '../store/overview.js';
import { storedClusters } from '../store/recall.js';
import { type CheckOptions, policyOf } from './check.js';
import { clustersIn } from './common/gather.js';
import { withReplayedCopy } from './common/replayed-copy.js';
import { duringScope, framesDuring, narrow } from './common/scope.js';
import { questionNamed } from './query.js';
import { asFixed, assetsOf, refuseToReplace, save } from './report.js';
import { rowScopeOf } from './sql.js';

export interface OverviewOptions extends Pick<
  CheckOptions,
  'cluster' | 'namespace' | 'since' | 'until' | 'policy' | 'onNotice' | 'onProgress'
> {
  db: string;
  output: string;
}

/** A fifth of what an incident's own page has. */
const ROOM = { points: 1000, findings: 100, characters: 3000 };

const CUT = 'This incident is long, so the chart shows only its beginning. The command below writes all of it.';

/** The finding that the overview lists comes first, so that the page opens on what was clicked. */
function ledBy({ finding }: Incident, section: Section): Section {
  const first = section.findings.find(({ id }) => id === finding);
  if (!first) return section;
  return { ...section, headline: first.message, findings: [...new Set([first, ...section.findings])] };
}

function pageOf(incident: Incident, { workload, frames, cut, lines, pathOf }: Excerpt): PageData {
  const stretch = { since: incident.since ?? undefined, until: incident.until ?? undefined };
  const whole: Report = {
    formatVersion: 1,
    verdict: workload.verdict,
    inputs: [],
    workloads: [workload],
    findings: [],
  };
  const report = narrow(whole, duringScope(stretch));
  const page = compose(
    {
      report,
      framesOf: () => framesDuring(frames, stretch),
      whatIfs: report.workloads.flatMap((each) => asFixed(each, frames)),
      pathOf,
      eachLine: (visit) => lines.forEach(visit),
    },
    ROOM,
  );
  const sections = page.sections.map((section) => ledBy(incident, section));
  return { ...page, sections, notices: cut ? [CUT, ...page.notices] : page.notices };
}

async function pagesOf(
  connection: DuckDBConnection,
  incidents: readonly Incident[],
  { onProgress }: OverviewOptions,
): Promise<OverviewData['pages']> {
  const pages: [string, PageData][] = [];
  for (const [cluster, own] of groupBy(incidents, (incident) => incident.cluster)) {
    const excerptOf = await excerptsOf(connection, cluster);
    for (const incident of own) {
      onProgress?.({ stage: 'replaying', done: pages.length, total: incidents.length });
      const stretch = { since: parseTime(incident.since), until: parseTime(incident.until) };
      pages.push([keyOfIncident(incident), pageOf(incident, await excerptOf(incident.workload ?? '', stretch))]);
    }
  }
  return Object.fromEntries(pages);
}

/** Another version's tables may lack columns, and its checkpoints cannot be resumed.  */
async function readingCurrent<T>(
  options: OverviewOptions,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  const { db } = options;
  return (await reading(db, isCurrent))
    ? reading(db, work)
    : withReplayedCopy(db, options, (copy) => reading(copy, work));
}

const flagsOf = ({ cluster, namespace = [], since, until }: OverviewOptions): string =>
  [['--cluster', cluster], ...namespace.map((name) => ['-n', name]), ['--since', since], ['--until', until]]
    .flatMap(([flag, value]) => (value === undefined ? [] : `${flag} ${shellWord(value)}`))
    .join(' ');

/** Writes one page about every workload in a database. It replays only the incidents that it shows in full. */
export async function writeOverview(options: OverviewOptions): Promise<Fleet> {
  const { db, output } = options;
  const scope = rowScopeOf(options);
  const hasPolicy = (await policyOf(options)) !== undefined;
  await clustersIn([], options);
  await refuseToReplace(output, [db]);
  const { sql: stuck } = await questionNamed('stuck');

  const data = await readingCurrent(options, async (connection): Promise<OverviewData> => {
    const fleet = await readFleet(connection, scope, stuck);
    const clusters = await storedClusters(connection);
    const notices = [
      !fleet.workloads && 'No workload was found.',
      hasPolicy && 'The policy is not applied: like the queries, the overview shows findings as they are stored.',
    ];
    return {
      fleet,
      scope: flagsOf(options),
      db,
      mixed: clusters.length > 1 && clusters.includes(null),
      pages: await pagesOf(connection, shownInFull(fleet), options),
      notices: notices.filter((notice) => notice !== false),
    };
  });
  for (const notice of data.notices) options.onNotice?.(notice);
  await save(output, htmlOf('Fleet overview', data, summaryOf(data.fleet), await assetsOf('overview')));
  return data.fleet;
}
