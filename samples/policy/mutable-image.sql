-- An update runs an image that is tagged latest, or not at all. Needs a watch, an audit log or reviews.
SELECT workload, cluster, update_index, started_at, ended_at, source, line, record,
       image, image AS key,
       concat('The image ', image, ' is not pinned to a version.') AS message
FROM updates, unnest(images) AS listed(image)
WHERE image LIKE '%:latest' OR NOT regexp_matches(image, ':[^/]+$')
