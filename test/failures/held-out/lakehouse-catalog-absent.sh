# The job configures an Iceberg catalog, but the image has no Iceberg runtime.
# cause: MissingConnector
# engines: spark-3.5.5
python_job --conf spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions \
  --conf spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog --conf spark.sql.catalog.lake.type=hadoop \
  --conf spark.sql.catalog.lake.warehouse=/opt/job/warehouse <<'PYTHON'
import logging, sys
from pyspark.sql import SparkSession

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
spark = SparkSession.builder.appName("load-events").getOrCreate()
try:
    events = spark.range(1000).selectExpr("id", "current_date() AS day")
    logging.info("loading %d events", events.count())
    events.writeTo("lake.analytics.events").createOrReplace()
except Exception as error:
    logging.error("load failed: %s", error)
    sys.exit(2)
finally:
    spark.stop()
PYTHON
