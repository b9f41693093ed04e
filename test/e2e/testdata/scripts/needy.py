"""Needs a fixed amount of the memory that the argument names, and finishes once it has that much."""
import sys
import time

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
one_row = spark.range(0, 1, 1, 1)
MIB = 1 << 20


def hold_in_python(tasks, mebibytes):
    def hold(_):
        held = [b"x" * MIB for _ in range(mebibytes)]
        time.sleep(3)
        return len(held)

    spark.sparkContext.parallelize(range(tasks), tasks).map(hold).collect()


what = sys.argv[1]
if what == "driver-heap":
    held = [spark._jvm.java.nio.ByteBuffer.allocate(16 * MIB) for _ in range(36)]
elif what == "executor-heap":
    one_row.selectExpr("hash(sequence(id, id + 35000000))").collect()
elif what == "python":
    hold_in_python(1, 650)
elif what == "two-pythons":
    hold_in_python(2, 500)
else:
    call, size = "reflect('org.apache.spark.unsafe.Platform', ", f"id + {700 * MIB}"
    address = f"bigint({call}'allocateMemory', {size}))"
    one_row.selectExpr(f"{call}'setMemory', {address}, tinyint(1), {size})").collect()
print("had enough")
spark.stop()
