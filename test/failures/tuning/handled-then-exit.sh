# The job prints an exception that it has handled, and later exits with a code of its own.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
python_job <<'PYTHON'
import sys, traceback
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
try:
    spark.read.json("s3a://settings/optional-overrides.json")
except Exception:
    traceback.print_exc()
    print("no overrides; going on with the defaults")
rows = spark.range(10).count()
spark.stop()
print(f"data quality check failed: {rows} rows, expected 100", file=sys.stderr)
sys.exit(3)
PYTHON
