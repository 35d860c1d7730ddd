import type { Report } from '../../core/report.js';

/** For a report on files that are gone. Paths stand in messages as well as in evidence. */
export const renamed = (report: Report, names: ReadonlyMap<string, string>): Report =>
  JSON.parse(JSON.stringify(report), (_, value: unknown) =>
    typeof value === 'string' ? [...names].reduce((text, [path, name]) => text.replaceAll(path, name), value) : value,
  ) as Report;
