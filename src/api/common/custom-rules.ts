// A team's own rules. They run as `sql` runs a query, so they can read the history and nothing else.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { CustomRule } from '../../core/policy.js';
import type { Report, Workload } from '../../core/report.js';
import type { QueryResult } from '../../core/rows.js';
import { type RuleRow, findingsFrom } from '../../policy/rows.js';
import { sql } from '../sql.js';
import { type Scope, inScope } from './scope.js';

/** A query that gives more has most likely lost its WHERE, and nobody would read the report. */
const MOST_ROWS = 100_000;

/** Adds each row to its workload's findings. The report must not have been narrowed, which renumbers its updates. */
export async function addCustomFindings(
  report: Report,
  rules: readonly CustomRule[],
  db: string,
  scope: Scope & { cluster?: string },
): Promise<void> {
  const sources = await sql('SELECT source, path FROM sources', db, objectsIn);
  const paths = new Map(sources.map(({ source, path }) => [source, path]));
  const byId = groupBy(report.workloads, ({ id }) => id);

  const isWanted = ({ workload, cluster = scope.cluster }: RuleRow): boolean =>
    (scope.cluster === undefined || cluster === scope.cluster) &&
    (typeof workload !== 'string' || inScope(workload, scope));

  function ownerOf({ workload, cluster }: RuleRow): Workload | null {
    const owners = byId.get(workload as string)?.filter((each) => cluster === undefined || each.cluster === cluster);
    return owners?.length === 1 ? (owners[0] ?? null) : null;
  }

  for (const rule of rules) {
    const rows = await sql(rule.sql ?? '', db, objectsIn).catch((cause: unknown) => {
      throw cause instanceof InputError
        ? new InputError(`The custom rule ${rule.id} cannot run. ${cause.message}`, { cause })
        : cause;
    });
    for (const [workload, own] of groupBy(rows.filter(isWanted), ownerOf)) {
      const owner = workload ?? report;
      owner.findings = owner.findings.concat(findingsFrom(rule, own, workload, paths));
    }
  }
}

/** A report is JSON, which has no bigint. */
function plain(_: string, value: unknown): unknown {
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

async function objectsIn({ columns, batches }: QueryResult): Promise<RuleRow[]> {
  const rows: RuleRow[] = [];
  for await (const batch of batches) {
    for (const cells of JSON.parse(JSON.stringify(batch, plain)) as unknown[][])
      rows.push(Object.fromEntries(columns.map((name, i) => [name, cells[i]])));
    if (rows.length > MOST_ROWS) throw new InputError(`It gives over ${MOST_ROWS} rows: select only what is wrong.`);
  }
  return rows;
}
