-- What is stuck, looping or conflicting now?
-- Now is where each workload's record ends. One with no pod available is always listed. One with no such finding is
-- listed if it is degraded and short of pods or blocked, or else if it waits on a person or a fix.
-- @period workloads
WITH troubles AS (
  SELECT cluster, workload, rule AS state, started_at AS since, message
  FROM findings
  WHERE ongoing AND rule IN ('stalled', 'reconcile-loop', 'controller-error')
  UNION ALL
  SELECT w.cluster, w.workload, w.health, coalesce(max(v.ended_at), w.first_seen_at),
    concat_ws(' ', w.available || ' of ' || w.desired || ' pods are available.', w.blocker || ': ' || w.blocker_message)
  FROM workloads w
  -- It has been so since it was last otherwise.
  LEFT JOIN availability v
    ON v.cluster IS NOT DISTINCT FROM w.cluster AND v.workload = w.workload AND v.health <> w.health
  WHERE w.health = 'down'
    OR (w.kind <> 'Job' AND w.available = 0 AND w.desired > 0)
    OR (w.health = 'degraded' AND (w.blocker IS NOT NULL OR (w.kind <> 'Job' AND w.available < w.desired)))
  GROUP BY w.cluster, w.workload, w.health, w.first_seen_at, w.available, w.desired, w.blocker, w.blocker_message
  UNION ALL
  SELECT cluster, workload, 'waiting', started_at, description
  FROM waits
  WHERE ongoing AND waiting_for IN ('person', 'spec', 'error')
)
SELECT t.*
FROM troubles t
LEFT JOIN workloads w ON w.cluster IS NOT DISTINCT FROM t.cluster AND w.workload = t.workload
WHERE t.workload IS NULL OR w.workload IS NOT NULL
QUALIFY rank() OVER (
  PARTITION BY t.cluster, t.workload ORDER BY state = 'waiting', state = 'degraded' AND w.available IS DISTINCT FROM 0
) = 1
ORDER BY since, t.cluster, t.workload, state
