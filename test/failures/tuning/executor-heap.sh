# A task collects more than the executor's heap holds.
# cause: ExecutorOutOfMemory
# engines: spark-3.5.5 spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
wide = spark.range(0, 4000, numPartitions=1).selectExpr("repeat(uuid(), 30000) s")
wide.selectExpr("size(collect_list(s))").show()
PYTHON
