-- What are our deploy frequency, change failure rate and time to restore?
-- The first row is the total. Times to restore are in seconds, and leave out the failures that are unrestored.
-- Frequency is over calendar days: from --since or the first update, to --until or the last record.
-- @param label= Group by this label of the workload, across clusters, and not by workload.
-- @period updates
WITH covered AS (
  SELECT
    CASE
      WHEN CAST($since AS TIMESTAMP) IS NULL THEN (SELECT min(started_at) FROM updates)
      ELSE greatest(first_seen_at, CAST($since AS TIMESTAMP))
    END AS first_at,
    least(last_seen_at, CAST($until AS TIMESTAMP) - INTERVAL 1 SECOND) AS last_at
  FROM (
    SELECT CAST(min(first_seen_at) AS TIMESTAMP) AS first_seen_at, CAST(max(last_seen_at) AS TIMESTAMP) AS last_seen_at
    FROM workloads
  )
), deploys AS (
  SELECT CASE WHEN $label = '' THEN u.cluster END AS cluster,
    CASE WHEN $label = '' THEN u.workload ELSE w.labels[$label] END AS name, u.failed, u.restored_at, u.restore_seconds
  FROM updates u
  JOIN workloads w ON w.cluster IS NOT DISTINCT FROM u.cluster AND w.workload = u.workload
  WHERE u.deploy
), counted AS (
  SELECT grouping(name) = 1 AS is_total, cluster, name, count(*) AS deploys, count(failed) AS decided,
    count(CASE WHEN failed THEN 1 END) AS failures, count(restored_at) AS restored,
    median(restore_seconds) AS restore_p50, max(restore_seconds) AS restore_max
  FROM deploys
  GROUP BY GROUPING SETS ((), (cluster, name))
)
SELECT cluster, CASE WHEN is_total THEN '(total)' ELSE name END AS name, deploys, days,
  round(7 * deploys / days, 2) AS per_week, deploys - decided AS undecided, failures,
  round(100 * failures / nullif(decided, 0), 1) AS failure_percent, failures - restored AS unrestored,
  round(restore_p50, 1) AS restore_p50, round(restore_max, 1) AS restore_max
FROM counted
CROSS JOIN (SELECT greatest(CAST(CAST(last_at AS DATE) - CAST(first_at AS DATE) AS INT) + 1, 1) AS days FROM covered)
ORDER BY is_total DESC, failures DESC, deploys DESC, cluster, name NULLS LAST
