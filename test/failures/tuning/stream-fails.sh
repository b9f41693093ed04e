# A streaming query throws in foreachBatch.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
def write(batch, number):
    raise ValueError(f"batch {number} has no watermark")
spark.readStream.format("rate").load().writeStream.foreachBatch(write).start().awaitTermination()
PYTHON
