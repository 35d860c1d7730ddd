-- Which metrics abort rollouts, and which then pass on a retry of the same revision?
-- An error means that the metric could not be measured. One that passes on a retry may be flaky.
-- @period analyses
WITH results AS (
  SELECT a.*, u.outcome, u.revision
  FROM analyses a
  JOIN updates u
    ON u.cluster IS NOT DISTINCT FROM a.cluster AND u.workload = a.workload AND u.update_index = a.update_index
  WHERE NOT a.dry_run
)
SELECT metric, count(*) AS aborts, count_if(phase = 'Failed') AS failures, count_if(phase = 'Error') AS errors,
  count_if(EXISTS (
    FROM results later
    WHERE later.cluster IS NOT DISTINCT FROM bad.cluster AND later.workload = bad.workload
      AND later.revision = bad.revision AND later.metric = bad.metric
      AND later.update_index > bad.update_index AND later.phase = 'Successful'
      AND (later.outcome = 'completed' OR NOT later.cancelled)
  )) AS passed_on_retry
FROM results bad
WHERE outcome = 'aborted' AND phase IN ('Failed', 'Error')
GROUP BY metric
ORDER BY aborts DESC, metric
