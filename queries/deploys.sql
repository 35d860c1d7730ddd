-- How often do we deploy, and what share of deploys fail?
-- A deploy fails if it is aborted, fails or is rolled back. First deploys, Jobs and rollbacks are not deploys.
-- @param label= Group by this label of the workload, and not by workload.
WITH judged AS (
  SELECT cluster, workload, started_at, began_as,
    outcome IN ('aborted', 'failed', 'rolled-back')
      OR lead(began_as) OVER (PARTITION BY cluster, workload ORDER BY update_index) = 'rollback' AS failed
  FROM updates
)
SELECT u.cluster, CASE WHEN $label = '' THEN u.workload ELSE w.labels[$label] END AS name,
  substr(CAST(u.started_at AS STRING), 1, 7) AS month, count(*) AS deploys,
  count(CASE WHEN u.failed THEN 1 END) AS failures,
  round(100 * count(CASE WHEN u.failed THEN 1 END) / count(*), 1) AS failure_percent
FROM judged u
JOIN workloads w ON w.cluster IS NOT DISTINCT FROM u.cluster AND w.workload = u.workload
WHERE u.began_as IN ('change', 'retry')
GROUP BY 1, 2, 3
ORDER BY 1, 2 NULLS LAST, 3
