-- Is pod start-up getting slower?
-- Start-up is the seconds from asking for an update's first new pod until one is available.
-- @param period=week The length of a row: day, week, month or year.
-- @period updates
WITH starts AS (
  SELECT cluster, workload, update_index,
    min(started_at) FILTER (new_pods > 0) AS asked_at, min(started_at) FILTER (new_available > 0) AS available_at
  FROM availability a
  SEMI JOIN updates u
    ON u.cluster IS NOT DISTINCT FROM a.cluster AND u.workload = a.workload AND u.update_index = a.update_index
  GROUP BY ALL
  -- A revision that had pods already, as in a rollback, tells nothing.
  HAVING available_at > asked_at
), periods AS (
  SELECT cluster, workload, CAST(date_trunc($period, asked_at) AS DATE) AS period, count(*) AS updates,
    round(median(epoch(available_at - asked_at)), 1) AS median_seconds
  FROM starts
  GROUP BY ALL
)
SELECT *, round(median_seconds - lag(median_seconds) OVER (PARTITION BY cluster, workload ORDER BY period), 1) AS change
FROM periods
ORDER BY cluster, workload, period
