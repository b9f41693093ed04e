# The name of the file system does not resolve.
# cause: UnknownHost
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.text("hdfs://namenode.invalid:8020/orders").count()
PYTHON
