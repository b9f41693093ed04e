# A row holds text that cannot be cast, and the error quotes that text.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(2).selectExpr("cast(concat('alice@example.com', id) AS int)").show()
PYTHON
