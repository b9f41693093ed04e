# A Python worker exceeds spark.executor.pyspark.memory.
# cause: ExecutorOutOfMemory
# engines: spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 --conf spark.executor.pyspark.memory=300m <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sparkContext.parallelize([1], 1).map(lambda _: len(bytearray(1 << 30))).collect()
PYTHON
