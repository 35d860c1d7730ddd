-- At what weight were bad revisions caught?
-- It is the weight that the last step aimed at, which a canary that never became ready did not reach.
WITH caught AS (
  SELECT u.cluster, u.workload, u.update_index, u.outcome, arg_max_null(s.weight, s.step_index) AS weight
  FROM updates u
  JOIN steps s
    ON s.cluster IS NOT DISTINCT FROM u.cluster AND s.workload = u.workload AND s.update_index = u.update_index
  WHERE u.outcome IN ('aborted', 'failed')
  GROUP BY ALL
)
SELECT weight, count(*) AS updates, count_if(outcome = 'aborted') AS aborted, count_if(outcome = 'failed') AS failed,
  count(DISTINCT (cluster, workload)) AS workloads
FROM caught
GROUP BY weight
ORDER BY weight
