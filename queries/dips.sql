-- Which updates broke their floor, how deeply, and for how long?
-- @period dips
SELECT d.cluster, d.workload, u.revision, u.outcome, d.started_at, d.floor, d.lowest_available,
  round(d.seconds, 1) AS seconds, d.cause, d.finding
FROM dips d
JOIN updates u
  ON u.cluster IS NOT DISTINCT FROM d.cluster AND u.workload = d.workload AND u.update_index = d.update_index
ORDER BY d.floor - d.lowest_available DESC, d.seconds DESC, d.cluster, d.finding
