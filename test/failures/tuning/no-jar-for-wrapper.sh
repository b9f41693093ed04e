# A Python library calls Java classes that are not on the class path.
# cause: MissingDependency
# engines: spark-3.5.5
python_job <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark._jvm.io.delta.tables.DeltaTable.forName("orders")
PYTHON
