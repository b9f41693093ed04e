# A shuffle fills the scratch volume.
# cause: DiskFull
# engines: spark-3.5.5 spark-4.1.2
mkdir scratch
mount -t tmpfs -o size=8m tmpfs scratch
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 --conf spark.local.dir=/opt/job/scratch <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(2_000_000).selectExpr("uuid()").repartition(2).write.format("noop").mode("overwrite").save()
PYTHON
