# toPandas needs pandas, which the image lacks.
# cause: MissingDependency
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(3).toPandas()
PYTHON
