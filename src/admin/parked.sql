SELECT row_to_json(parked) FROM (
    SELECT 'relay' AS parked_by, message_id::text, aggregate COLLATE "default", sequence, parked_at,
           last_error
    FROM outbox WHERE parked_at IS NOT NULL AND published_at IS NULL
    UNION ALL
    SELECT handler, message_id, aggregate, sequence, parked_at, last_error
    FROM inbox_held WHERE parked_at IS NOT NULL
) parked
ORDER BY parked_at
