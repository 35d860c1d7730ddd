-- How long from the first canary pod to the abort, and from the abort to full capacity?
-- In seconds. Capacity is full once the stable revision has all its pods and the canary takes no traffic.
-- @period actions
SELECT u.cluster, u.workload, u.revision, a.time AS aborted_at, a.automatic,
  round(epoch(a.time - min(v.started_at)), 1) AS canary_to_abort,
  CASE WHEN u.settled THEN round(epoch(u.ended_at - a.time), 1) END AS abort_to_full
FROM updates u
JOIN actions a
  ON a.cluster IS NOT DISTINCT FROM u.cluster AND a.workload = u.workload AND a.update_index = u.update_index
LEFT JOIN availability v
  ON v.cluster IS NOT DISTINCT FROM u.cluster AND v.workload = u.workload AND v.update_index = u.update_index
  AND v.new_pods > 0 AND v.started_at <= a.time
WHERE a.action = 'abort'
GROUP BY u.cluster, u.workload, u.revision, u.settled, u.ended_at, a.time, a.automatic
ORDER BY aborted_at, u.cluster, u.workload
