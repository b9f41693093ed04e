# An input file is not Parquet.
# cause: ApplicationFailed
# engines: spark-4.1.2
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.parquet("/opt/job/job.py").show()
PYTHON
