-- What share of dips come during an abort, a promotion, a restart or a rescale?
-- Each dip goes to the last thing that was done to its workload.
-- @param minutes=10 How long before a dip an action still counts.
-- @period dips
WITH triggered AS (
  SELECT d.pod_seconds, coalesce(a.action, 'nothing') AS action
  FROM dips d
  LEFT JOIN actions a
    ON a.cluster IS NOT DISTINCT FROM d.cluster AND a.workload = d.workload
    AND a.time BETWEEN d.started_at - to_minutes(CAST($minutes AS BIGINT)) AND d.started_at
  QUALIFY row_number() OVER (PARTITION BY d.cluster, d.finding ORDER BY a.time DESC, a.record DESC) = 1
)
SELECT action AS after_action, count(*) AS dips, round(100 * count(*) / sum(count(*)) OVER (), 1) AS percent,
  round(sum(pod_seconds), 1) AS pod_seconds
FROM triggered
GROUP BY action
ORDER BY dips DESC, action
