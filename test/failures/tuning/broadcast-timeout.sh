# The side of a join that is broadcast takes too long.
# cause: BroadcastFailed
# engines: spark-3.5.5 spark-4.1.2
python_job --conf spark.sql.broadcastTimeout=1 --conf spark.sql.adaptive.enabled=false <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import time
from pyspark.sql import functions as F
slow = spark.range(1).select(F.udf(lambda x: time.sleep(30) or x, "long")("id").alias("id"))
spark.range(10).join(F.broadcast(slow), "id").show()
PYTHON
