-- What was everything doing at one time, and where are the gaps in the record?
-- There is a row for each workload as last seen by then, and one for each gap, whenever it was.
-- @param time Such as 2026-03-01T14:05:00Z.
-- @period workloads findings
WITH moment AS (SELECT *, CAST(CAST($time AS TIMESTAMPTZ) AS TIMESTAMP) AS t FROM workloads)
SELECT m.cluster, m.workload,
  CASE
    WHEN m.t < m.first_seen_at THEN 'not yet seen'
    WHEN m.t > m.last_seen_at THEN 'no later record'
    WHEN v.update_index IS NULL THEN 'at rest'
    ELSE 'updating'
  END AS state,
  u.revision, v.available, v.floor, v.started_at AS since,
  -- A wait is described as it last stood, so its counts of pods may be from later.
  CASE w.waiting_for WHEN 'pods' THEN 'it is waiting for pods' ELSE w.description END AS detail
FROM moment m
ASOF LEFT JOIN (FROM availability WHERE seconds > 0 OR ongoing) v
  ON v.cluster IS NOT DISTINCT FROM m.cluster AND v.workload = m.workload AND v.started_at <= m.t
LEFT JOIN updates u
  ON u.cluster IS NOT DISTINCT FROM m.cluster AND u.workload = m.workload AND u.update_index = v.update_index
LEFT JOIN waits w
  ON w.cluster IS NOT DISTINCT FROM m.cluster AND w.workload = m.workload
  AND w.started_at <= m.t AND (m.t < w.ended_at OR w.ongoing)
UNION ALL BY NAME
SELECT cluster, workload, 'gap' AS state, started_at AS since, message AS detail FROM findings WHERE rule = 'record-gap'
ORDER BY cluster, workload, since
