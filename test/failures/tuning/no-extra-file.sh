# A file in --py-files is not in the image.
# cause: MissingDependency
# engines: spark-4.1.2
python_job --py-files /app/helpers.zip <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(1).count()
PYTHON
