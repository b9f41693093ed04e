# The job raises an exception of its own, after a handled import error.
# cause: ApplicationFailed
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import traceback
class QualityCheckFailed(Exception):
    pass
try:
    import orjson
except ImportError:
    traceback.print_exc()
try:
    raise QualityCheckFailed("2 rows have no key:\n  alice@example.com\n  bob@example.com")
finally:
    spark.stop()
PYTHON
