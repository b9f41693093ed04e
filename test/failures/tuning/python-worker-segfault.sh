# Native code crashes a Python worker.
# cause: ProcessCrashed
# engines: spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 --conf spark.python.worker.faulthandler.enabled=true <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import ctypes
spark.sparkContext.parallelize([1], 1).map(lambda _: ctypes.string_at(0)).collect()
PYTHON
