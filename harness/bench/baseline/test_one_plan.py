"""The workload and the checks of scenarios/practice/one-plan.yaml."""
PLAN = {"student": "sam", "title": "Week 1", "revision": 1,
        "exercises": [{"id": "scales", "minutes": 10}]}
HEADERS = {"Authorization": "Bearer ada-token", "Idempotency-Key": "week-1"}


def test_the_student_is_notified_once(system, kill):
    answer = system.post("/plans", HEADERS, PLAN, retry=not kill["abandon"])
    system.settle()

    assert system.kills == (1 if kill["point"] else 0)
    plans = system.column("SELECT id::text FROM plans")
    if answer:
        status, receipt = answer
        assert status == 201
        assert plans == [receipt["id"]]
        assert receipt["revision"] == PLAN["revision"]
    else:
        assert kill["abandon"] and len(plans) <= 1
    assert {event["plan_id"] for event in system.published()} == set(plans)
    assert system.column("SELECT plan_id::text FROM notifications ORDER BY id") == plans
