# Python cannot allocate memory in the driver.
# cause: OutOfMemory
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
bytearray(1 << 46)
PYTHON
