# The shuffle of a deduplication fills the scratch volume.
# cause: DiskFull
# engines: spark-4.1.2
mkdir scratch
mount -t tmpfs -o size=12m tmpfs scratch
python_job --conf spark.local.dir=/opt/job/scratch <<'PYTHON'
from pyspark.sql import SparkSession, Window, functions as F

spark = SparkSession.builder.appName("dedupe-clicks").getOrCreate()
try:
    clicks = spark.range(600000, numPartitions=4).selectExpr("id % 90000 AS visitor", "id AS ts", "uuid() AS session", "uuid() AS page")
    latest = Window.partitionBy("visitor").orderBy(F.desc("ts"))
    clicks.withColumn("previous", F.lag("page").over(latest)).where("previous IS DISTINCT FROM page") \
        .write.mode("overwrite").parquet("out/clicks")
finally:
    spark.stop()
PYTHON
