"""Takes memory until it is killed, in the driver, in a Python worker or in the heap of an executor."""
import sys

from pyspark import SparkContext
from pyspark.sql import SparkSession


def eat(_):
    held = []
    while True:
        held.append(b"x" * (32 << 20))


if sys.argv[1] == "driver":
    eat(None)
elif sys.argv[1] == "task":
    SparkContext().parallelize([0], 1).foreach(eat)
else:
    SparkSession.builder.getOrCreate().range(0, 1, 1, 1).selectExpr("hash(sequence(id, id + 200000000))").collect()
