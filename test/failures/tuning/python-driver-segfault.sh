# Native code crashes the driver's Python.
# cause: ProcessCrashed
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import ctypes
ctypes.string_at(0)
PYTHON
