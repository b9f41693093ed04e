# Shuffle files vanish before they are read.
# cause: ShuffleFetchFailed
# engines: spark-3.5.5 spark-4.1.2
python_job --conf spark.stage.maxConsecutiveAttempts=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
import glob, os
shuffled = spark.sparkContext.parallelize(range(10), 2).repartition(2)
shuffled.count()
for path in glob.glob("/tmp/**/shuffle_*", recursive=True):
    os.remove(path)
shuffled.count()
PYTHON
