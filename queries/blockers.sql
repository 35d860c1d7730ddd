-- What holds deploys up most?
-- The waits of all updates but Jobs, by what was waited for and by what kept pods from being ready.
-- A timer or an analysis is a wait that the spec asks for. The example is from the update that waited longest.
-- @period waits
WITH held AS (
  SELECT w.waiting_for, w.blocker, w.cluster, w.workload, w.update_index, u.failed,
    coalesce(sum(w.seconds), 0) AS seconds, bool_or(w.ongoing) AS ongoing,
    arg_max(coalesce(w.blocker_message, w.description), coalesce(w.seconds, 0)) AS example
  FROM waits w
  JOIN updates u
    ON u.cluster IS NOT DISTINCT FROM w.cluster AND u.workload = w.workload AND u.update_index = w.update_index
  WHERE u.strategy IS DISTINCT FROM 'job'
  GROUP BY ALL
)
SELECT waiting_for, blocker, round(sum(seconds), 1) AS seconds,
  round(100 * sum(seconds) / nullif(sum(sum(seconds)) OVER (), 0), 1) AS percent,
  count(*) AS updates, round(median(seconds), 1) AS p50, count(*) FILTER (failed) AS failures,
  count(*) FILTER (ongoing) AS ongoing, first(workload || ': ' || example ORDER BY seconds DESC, workload) AS example
FROM held
GROUP BY waiting_for, blocker
ORDER BY sum(held.seconds) DESC, waiting_for, blocker
