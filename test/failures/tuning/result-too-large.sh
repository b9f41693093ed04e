# The results of the tasks exceed spark.driver.maxResultSize.
# cause: ResultTooLarge
# engines: spark-3.5.5 spark-4.1.2
python_job --conf spark.driver.maxResultSize=2m <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(400_000, numPartitions=4).selectExpr("uuid()").collect()
PYTHON
