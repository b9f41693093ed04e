# A Python module is on the driver, but not on the executors.
# cause: MissingDependency
# engines: spark-3.5.5
mkdir lib
echo 'def double(x): return 2 * x' >lib/helpers.py
python_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import sys
sys.path.append("/opt/job/lib")
import helpers
spark.sparkContext.parallelize([1], 1).map(helpers.double).collect()
PYTHON
