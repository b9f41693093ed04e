# The code gives an option a value that it does not take.
# cause: InvalidConfiguration
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", "many")
PYTHON
