# The JDBC driver that the job names is not in the image.
# cause: MissingConnector
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.jdbc("jdbc:postgresql://db.invalid/sales", "orders", properties={"driver": "org.postgresql.Driver"})
PYTHON
