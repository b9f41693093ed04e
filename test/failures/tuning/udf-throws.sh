# A Python UDF divides by zero on an executor.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
from pyspark.sql import functions as F
spark.range(3).select(F.udf(lambda x: 10 // x, "long")("id")).show()
PYTHON
