-- How long does a rollout take, with and without its pauses?
-- In seconds, over completed updates. First deploys skip their steps, and are left out.
-- @period updates
WITH timed AS (
  SELECT u.cluster, u.workload, u.update_index, u.seconds, u.seconds - coalesce(sum(w.seconds), 0) AS unpaused
  FROM updates u
  LEFT JOIN waits w
    ON w.cluster IS NOT DISTINCT FROM u.cluster AND w.workload = u.workload AND w.update_index = u.update_index
    AND w.waiting_for IN ('person', 'timer')
  WHERE u.outcome = 'completed' AND u.deploy
  GROUP BY 1, 2, 3, 4
)
SELECT cluster, workload, count(*) AS updates,
  round(median(seconds), 1) AS p50, round(quantile_cont(seconds, 0.95), 1) AS p95,
  round(median(unpaused), 1) AS p50_unpaused, round(quantile_cont(unpaused, 0.95), 1) AS p95_unpaused
FROM timed
GROUP BY cluster, workload
ORDER BY p95 DESC, cluster, workload
