-- How often do we deploy, and what share of deploys fail?
-- A deploy that has not ended is undecided, and is left out of the share.
-- @param label= Group by this label of the workload, and not by workload.
-- @period updates
SELECT u.cluster, CASE WHEN $label = '' THEN u.workload ELSE w.labels[$label] END AS name,
  substr(CAST(u.started_at AS STRING), 1, 7) AS month, count(*) AS deploys,
  count(CASE WHEN u.failed THEN 1 END) AS failures,
  round(100 * count(CASE WHEN u.failed THEN 1 END) / nullif(count(u.failed), 0), 1) AS failure_percent,
  count(*) - count(u.failed) AS undecided
FROM updates u
JOIN workloads w ON w.cluster IS NOT DISTINCT FROM u.cluster AND w.workload = u.workload
WHERE u.deploy
GROUP BY 1, 2, 3
ORDER BY 1, 2 NULLS LAST, 3
