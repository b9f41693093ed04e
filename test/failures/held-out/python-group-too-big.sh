# A Python worker builds all pairs of a skewed group, and passes its memory limit.
# cause: ExecutorOutOfMemory
# engines: spark-3.5.5
python_job --master 'local-cluster[1,1,1024]' "${EXECUTOR[@]:2}" --conf spark.executor.pyspark.memory=256m \
  --conf spark.task.maxFailures=2 <<'PYTHON'
import itertools, traceback, sys
from pyspark.sql import SparkSession

def pairs(products):
    return list(itertools.combinations(sorted(products), 2))

spark = SparkSession.builder.appName("bought-together").getOrCreate()
try:
    baskets = spark.sparkContext.range(0, 20000, numSlices=2).map(lambda i: ("guest" if i % 2 else f"user-{i}", i))
    print("pairs:", baskets.groupByKey().values().flatMap(pairs).count())
except Exception:
    traceback.print_exc()
    sys.exit(1)
finally:
    spark.stop()
PYTHON
