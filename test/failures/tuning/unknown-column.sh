# A query names a column that does not exist.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(3).select("customer_id").show()
PYTHON
