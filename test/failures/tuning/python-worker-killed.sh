# A Python worker is killed, as the kernel does when a container outgrows its limit.
# cause: ExecutorOutOfMemory
# engines: spark-3.5.5 spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import os, signal
spark.sparkContext.parallelize([1], 1).map(lambda _: os.kill(os.getpid(), signal.SIGKILL)).collect()
PYTHON
