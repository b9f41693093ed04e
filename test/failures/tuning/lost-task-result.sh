# The driver runs out of heap while it fetches the result of a task.
# cause: OutOfMemory
# engines: spark-3.5.5 spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
kept = [spark._jvm.java.nio.ByteBuffer.allocate(30 << 20) for _ in range(12)]
spark.sparkContext.parallelize(range(2), 2).map(lambda _: __import__("os").urandom(100 << 20)).collect()
PYTHON
