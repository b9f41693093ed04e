# The job writes to a read-only volume.
# cause: AccessDenied
# engines: spark-3.5.5
python_job <<'PYTHON'
open("/opt/spark/jars/report.csv", "w")
PYTHON
