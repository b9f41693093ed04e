# The driver's heap is below Spark's minimum.
# cause: InvalidConfiguration
# engines: spark-4.1.2
python_job --driver-memory 256m <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(3).count()
PYTHON
