# The input path does not exist.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.parquet("/data/orders/2027-01-01").show()
PYTHON
