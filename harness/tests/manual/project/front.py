"""Passes each order on to another service."""
import json
import os

import shop


def answer(path, headers, raw):
    shop.post(os.environ["ORDERS_URL"] + path, json.loads(raw)["id"])
    return 201, {}


shop.serve(answer)
