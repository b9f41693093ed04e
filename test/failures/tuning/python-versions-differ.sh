# The driver and the executors have different versions of Python.
# cause: VersionMismatch
# engines: spark-3.5.5 spark-4.1.2
export PYSPARK_DRIVER_PYTHON=python3 PYSPARK_PYTHON=/opt/python3.10/bin/python3
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sparkContext.parallelize([1], 1).map(str).collect()
PYTHON
