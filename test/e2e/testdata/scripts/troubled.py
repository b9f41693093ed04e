"""Goes wrong in the way that its argument names."""
import sys
import time
import traceback

from pyspark.sql import SparkSession

builder = SparkSession.builder
if sys.argv[1] == "undeclared":
    builder = builder.config("spark.kubernetes.executor.secretKeyRef.TOKEN", "api:token")
spark = builder.getOrCreate()

if sys.argv[1] == "handled":
    try:
        spark.read.json("/data/optional-overrides.json")
    except Exception:
        traceback.print_exc()
    spark.range(10).count()
    spark.stop()
    print("quality check failed: 10 rows, expected 100", file=sys.stderr)
    sys.exit(3)
elif sys.argv[1] == "collect":
    spark.range(0, 12_000_000, numPartitions=24).selectExpr("id", "uuid()").collect()
elif sys.argv[1] == "vault":
    raise RuntimeError("the vault payroll is sealed")
else:
    spark.sparkContext.parallelize([0, 3600], 2).foreach(time.sleep)
