# A query names a table that does not exist.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("SELECT * FROM sales.orders").show()
PYTHON
