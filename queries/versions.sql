-- How do findings and sync latency differ by controller version?
-- Where the record does not state the version, a range is inferred. Only a controller's log shows syncs.
-- @period updates findings syncs
WITH seen AS (
  SELECT cluster, workload, min_version, max_version FROM updates
  UNION ALL BY NAME
  SELECT cluster, workload, min_version, max_version, severity FROM findings
  UNION ALL BY NAME
  SELECT cluster, workload, min_version, max_version, milliseconds, true AS is_sync FROM syncs
)
SELECT w.controller, s.min_version, s.max_version, count(DISTINCT (s.cluster, s.workload)) AS workloads,
  count(*) FILTER (severity = 'error') AS errors, count(*) FILTER (severity = 'warning') AS warnings,
  count(is_sync) AS syncs,
  round(median(milliseconds), 1) AS p50_ms, round(quantile_cont(milliseconds, 0.95), 1) AS p95_ms
FROM seen s
JOIN workloads w ON w.cluster IS NOT DISTINCT FROM s.cluster AND w.workload = s.workload
GROUP BY 1, 2, 3
ORDER BY 1, CAST(string_split(s.min_version, '.') AS INTEGER[]), 3
