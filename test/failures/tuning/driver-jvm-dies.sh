# The driver's JVM runs out of heap, and Python loses its connection to the JVM.
# cause: OutOfMemory
# engines: spark-3.5.5
python_job --driver-java-options -XX:+ExitOnOutOfMemoryError <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
try:
    spark._jvm.java.nio.ByteBuffer.allocate(1 << 30)
finally:
    spark.stop()
PYTHON
