# The image has no connector for Google Cloud Storage.
# cause: MissingConnector
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.parquet("gs://bucket/orders")
PYTHON
