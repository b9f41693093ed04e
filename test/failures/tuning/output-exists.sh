# The output path exists already.
# cause: ApplicationFailed
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(3).write.parquet("/opt/job")
PYTHON
