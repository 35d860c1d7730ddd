-- A canary reached every user, and no analysis had vouched for it. First deploys and rollbacks skip their steps.
SELECT workload, cluster, update_index, started_at, ended_at, source, line, record,
       concat('Revision ', revision, ' was promoted with no successful analysis.') AS message
FROM updates u
WHERE strategy IN ('canary', 'routed-canary')
  AND began_as IN ('change', 'retry')
  AND outcome = 'completed'
  AND NOT EXISTS (
    FROM analyses a
    WHERE a.workload = u.workload AND a.cluster IS NOT DISTINCT FROM u.cluster AND a.update_index = u.update_index
      AND a.phase = 'Successful' AND NOT a.dry_run
  )
