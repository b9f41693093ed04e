# The image lacks Iceberg's catalog.
# cause: MissingConnector
# engines: spark-4.1.2
python_job --conf spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("SHOW TABLES IN lake.sales")
PYTHON
