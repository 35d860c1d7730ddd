-- Which spec fields changed just before each failure?
-- These are the changes that began the update or came during it, and those made at rest shortly before.
-- Every failed change has a row, with no field if the record shows none.
-- @param minutes=60 How long before the update a change at rest still counts.
-- @period updates
SELECT u.cluster, u.workload, u.revision, u.outcome, c.time, c.field, c.old_value, c.new_value, c.actor,
  u.update_index, u.failure
FROM updates u
LEFT JOIN spec_changes c ON c.cluster IS NOT DISTINCT FROM u.cluster AND c.workload = u.workload
  AND coalesce(
    c.update_index = u.update_index,
    c.time BETWEEN u.started_at - to_minutes(CAST($minutes AS BIGINT)) AND u.started_at
  )
WHERE u.failed
ORDER BY u.started_at, u.cluster, u.workload, u.update_index, c.time, c.field
