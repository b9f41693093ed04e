# The job wraps one exception in another, after a long log.
# cause: ApplicationFailed
# engines: spark-3.5.5
python_job <<'PYTHON'
for i in range(1200):
    print("progress line", i)
try:
    {}["customer_id"]
except KeyError as error:
    raise RuntimeError("the schema is wrong") from error
PYTHON
