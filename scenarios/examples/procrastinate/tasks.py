"""The application, its one task, and the periodic task that the library's manual asks for."""
# mypy: allow-untyped-decorators
import json
import os
from urllib.request import Request, urlopen

from procrastinate import App, PsycopgConnector, RetryStrategy

app = App(connector=PsycopgConnector(conninfo=os.environ["DATABASE_URL"]))


@app.task(name="mail", retry=RetryStrategy(max_attempts=8, exponential_wait=4))
def mail(order: str) -> None:
    body = json.dumps({"order": order}).encode()
    request = Request(os.environ["MAILER_URL"], body, {"Idempotency-Key": order})
    urlopen(request, timeout=10).close()


@app.periodic(cron="*/10 * * * *")
@app.task(name="rescue", queueing_lock="rescue")
async def rescue(timestamp: int) -> None:
    """Without this, the job of a worker that was killed stays in `doing` for good."""
    for job in await app.job_manager.get_stalled_jobs():
        await app.job_manager.retry_job(job)
