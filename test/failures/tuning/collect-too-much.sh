# The driver collects more rows than its heap holds.
# cause: OutOfMemory
# engines: spark-3.5.5 spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
rows = spark.range(0, 12_000_000, numPartitions=24).selectExpr("id", "uuid() a").collect()
PYTHON
