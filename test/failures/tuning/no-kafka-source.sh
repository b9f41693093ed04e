# The image has no Kafka source.
# cause: MissingConnector
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.readStream.format("kafka").load()
PYTHON
