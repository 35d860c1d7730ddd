-- Which steps were slowest, and which waits for a person were longest?
-- @param top=10 How many of each to show.
-- @period steps waits
WITH stays AS (
  SELECT 'step' AS what, cluster, workload, update_index, started_at, seconds, ongoing,
    concat_ws(': ', 'step ' || (step_index + 1), description) AS description
  FROM steps
  UNION ALL
  SELECT 'person', cluster, workload, update_index, started_at, seconds, ongoing, description
  FROM waits
  WHERE waiting_for = 'person'
)
SELECT * REPLACE (round(seconds, 1) AS seconds)
FROM stays
QUALIFY row_number() OVER (PARTITION BY what ORDER BY stays.seconds DESC, started_at, workload) <= CAST($top AS BIGINT)
ORDER BY what DESC, stays.seconds DESC, started_at, workload
