"""Fails on its first attempt, and computes on the second."""
import os
import sys

from pyspark import SparkContext

if os.environ["ATTEMPT"] == "1":
    print("giving up on attempt 1")
    sys.exit(7)
print("sum=%d" % SparkContext().parallelize(range(5), 2).sum())
