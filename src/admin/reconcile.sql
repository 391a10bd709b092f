-- Every plan without exactly one notification, and every notification without a plan. It trusts
-- neither the outbox nor the inbox, and consults them only to say where the message got to.
SELECT json_build_object(
    'plan_id', coalesce(plans.id, sent.plan_id),
    'message_id', outbox.message_id,
    'notifications', coalesce(sent.count, 0),
    'state', CASE WHEN plans.id IS NULL THEN 'phantom'
                  WHEN sent.count > 1 THEN 'duplicated'
                  WHEN outbox.id IS NULL THEN 'lost'
                  WHEN coalesce(held.parked_at, outbox.parked_at) IS NOT NULL THEN 'parked'
                  WHEN held.message_id IS NOT NULL THEN 'early'
                  WHEN outbox.published_at IS NULL THEN 'pending'
                  ELSE 'published' END)
FROM plans
FULL JOIN (SELECT plan_id, count(*) FROM notifications GROUP BY plan_id) sent
       ON sent.plan_id = plans.id
LEFT JOIN outbox ON outbox.payload->>'plan_id' = plans.id::text
LEFT JOIN inbox_held held ON held.handler = 'notify' AND held.message_id = outbox.message_id::text
WHERE plans.id IS NULL OR sent.count IS DISTINCT FROM 1
ORDER BY outbox.aggregate, outbox.sequence
