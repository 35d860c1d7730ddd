-- At what weight were bad revisions caught?
-- It is the weight that the last step aimed at, which a canary that never became ready did not reach.
-- @period updates
WITH caught AS (
  SELECT u.cluster, u.workload, u.update_index, u.failure, arg_max_null(s.weight, s.step_index) AS weight
  FROM updates u
  JOIN steps s
    ON s.cluster IS NOT DISTINCT FROM u.cluster AND s.workload = u.workload AND s.update_index = u.update_index
  WHERE u.failed AND u.failure <> 'error' AND u.outcome <> 'completed'
  GROUP BY ALL
)
SELECT weight, count(*) AS updates, count_if(failure = 'aborted') AS aborted, count_if(failure = 'failed') AS failed,
  count(DISTINCT (cluster, workload)) AS workloads, count_if(failure = 'rolled-back') AS rolled_back
FROM caught
GROUP BY weight
ORDER BY weight
