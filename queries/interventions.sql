-- Who promoted, aborted or skipped steps, and how did that end?
-- Only an audit log or an admission review tells who.
-- @period actions
SELECT a.cluster, a.workload, u.revision, a.time, a.actor, a.action,
  a.action = 'promote-full' OR a.description LIKE '%skips a step' AS skipped_steps, u.outcome
FROM actions a
JOIN updates u
  ON u.cluster IS NOT DISTINCT FROM a.cluster AND u.workload = a.workload AND u.update_index = a.update_index
WHERE a.action IN ('promote', 'promote-full', 'abort', 'retry') AND NOT a.automatic
ORDER BY a.time, a.cluster, a.workload
