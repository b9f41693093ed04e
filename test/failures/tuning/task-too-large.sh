# A task exceeds spark.rpc.message.maxSize.
# cause: InvalidConfiguration
# engines: spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 --conf spark.rpc.message.maxSize=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import os
spark.sparkContext.parallelize([os.urandom(4 << 20)], 1).count()
PYTHON
