-- How many pod-seconds were lost, by workload and month?
-- One pod under the floor for one second is a pod-second. A dip counts in the month in which it began.
-- @period dips
SELECT cluster, workload, substr(CAST(started_at AS STRING), 1, 7) AS month,
  count(*) AS dips, round(sum(pod_seconds), 1) AS pod_seconds
FROM dips
GROUP BY 1, 2, 3
ORDER BY 3, 5 DESC, 1, 2
