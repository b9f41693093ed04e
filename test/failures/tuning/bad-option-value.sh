# An option that takes a number has text.
# cause: InvalidConfiguration
# engines: spark-3.5.5
python_job --conf spark.sql.shuffle.partitions=many <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(3).repartition("id").count()
PYTHON
