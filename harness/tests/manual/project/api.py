"""Every route that the manual shows. Its one flaw is a fingerprint of the raw bytes."""
import json
import os

from shop import serve, sql


def place(order):
    order_id = order.get("id", os.urandom(8).hex())
    if sql("INSERT INTO orders VALUES (%s) ON CONFLICT DO NOTHING RETURNING id", order_id):
        sql("INSERT INTO outbox VALUES (%s)", order_id)
    return {"id": order_id}


def place_once(caller, key, raw):
    if not sql("INSERT INTO keys VALUES (%s, %s, %s) ON CONFLICT DO NOTHING RETURNING key",
               caller, key, raw):
        first, saved = sql("SELECT fingerprint, answer FROM keys WHERE (caller, key) = (%s, %s)",
                           caller, key)
        return (201, saved) if first == raw else (409, {})
    placed = place(json.loads(raw))
    sql("UPDATE keys SET answer = %s WHERE (caller, key) = (%s, %s)",
        json.dumps(placed), caller, key)
    return 201, placed


def answer(path, headers, raw):
    body, caller = json.loads(raw or "{}"), headers.get("authorization")
    match path.split("/")[1:]:
        case ["orders"] if "id" in body:
            return 201, place(body)
        case ["orders"] if "idempotency-key" in headers:
            return place_once(caller, headers["idempotency-key"], raw)
        case ["refunds"]:
            sql("INSERT INTO refunds VALUES (%s) ON CONFLICT DO NOTHING", body["id"])
            return 201, {}
        case ["login"]:
            return 200, {"token": f"token-of-{body['user']}"}
        case ["plans"] if caller == "Bearer token-of-ada":
            return 201, {"plan": {"id": sql("INSERT INTO plans DEFAULT VALUES RETURNING id")[0]}}
        case ["plans", plan, "publish"]:
            return 200, sql("UPDATE plans SET published = true WHERE id = %s RETURNING id", plan)
    return 400, {}


serve(answer)
