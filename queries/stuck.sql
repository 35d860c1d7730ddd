-- What is stuck, looping or conflicting now?
-- Now is where each workload's record ends. A workload with no such finding is listed if it waits on a person or a fix.
WITH troubles AS (
  SELECT cluster, workload, rule AS state, started_at AS since, message
  FROM findings
  WHERE ongoing AND rule IN ('stalled', 'reconcile-loop', 'controller-error')
)
FROM troubles
UNION ALL
SELECT cluster, workload, 'waiting', started_at, description
FROM waits w
WHERE ongoing AND waiting_for IN ('person', 'spec', 'error')
  AND NOT EXISTS (FROM troubles t WHERE t.cluster IS NOT DISTINCT FROM w.cluster AND t.workload = w.workload)
ORDER BY since, cluster, workload
