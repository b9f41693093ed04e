# The job logs an exception that it has handled, goes on, and exits with a message.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
import logging, sys
try:
    raise ConnectionRefusedError("metrics gateway is down")
except Exception:
    logging.exception("could not push metrics; carrying on")
for i in range(30):
    print("loaded batch", i, flush=True)
sys.exit("FATAL: quality check failed: 412 rows have a null order_id")
PYTHON
