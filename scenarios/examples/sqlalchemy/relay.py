"""Sends each outbox row inside the transaction that deletes it, so a crash puts the row back."""
import asyncio
import logging
import os

from aiohttp import ClientSession
from sqlalchemy import select

from models import Mail, Session

POLL_SECONDS = 5
NEXT = select(Mail).order_by(Mail.id).limit(1).with_for_update(skip_locked=True)


async def send_one(http: ClientSession) -> bool:
    async with Session.begin() as session:
        mail = await session.scalar(NEXT)
        if mail is None:
            return False
        url, key = os.environ["MAILER_URL"], {"Idempotency-Key": str(mail.id)}
        async with http.post(url, json={"order": mail.order_id}, headers=key) as answer:
            answer.raise_for_status()
        await session.delete(mail)
    return True


async def main() -> None:
    async with ClientSession() as http:
        while True:
            try:
                while await send_one(http):
                    pass
            except Exception:
                logging.exception("will try again")
            await asyncio.sleep(POLL_SECONDS)


asyncio.run(main())
