# The job catches every exception, logs it, stops Spark and exits with 1.
# cause: MissingConnector
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import logging, sys
try:
    spark.read.format("delta").load("/data/orders")
except Exception:
    logging.exception("The job has failed")
    spark.stop()
    sys.exit(1)
PYTHON
