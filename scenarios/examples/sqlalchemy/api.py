"""POST /orders stores an order, and in the same transaction the mail that it owes."""
import os

from aiohttp import web
from sqlalchemy.dialects.postgresql import insert

from models import Mail, Order, Session


async def save(request: web.Request) -> web.Response:
    order = (await request.json())["id"]
    async with Session.begin() as session:
        new = insert(Order).values(id=order).on_conflict_do_nothing().returning(Order.id)
        if await session.scalar(new):
            session.add(Mail(order_id=order))
    return web.Response(status=201)


app = web.Application()
app.add_routes([web.post("/orders", save)])
web.run_app(app, host="127.0.0.1", port=int(os.environ["PORT"]))
