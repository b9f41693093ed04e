# A UDF throws, and Spark writes its log as JSON.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job --conf spark.log.structuredLogging.enabled=true <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
from pyspark.sql import functions as F
spark.range(3).select(F.udf(lambda x: {}[x], "long")("id")).show()
PYTHON
