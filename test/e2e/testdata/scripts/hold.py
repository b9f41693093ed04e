"""Keeps its executors busy until the test creates /tmp/rest, and then idles until it creates /tmp/finish."""
import os
import time

from pyspark import SparkContext

spark = SparkContext()
while not os.path.exists("/tmp/rest"):
    spark.parallelize(range(4), 4).foreach(lambda _: time.sleep(1))
while not os.path.exists("/tmp/finish"):
    time.sleep(0.2)
print("sum=%d" % spark.parallelize(range(5), 1).sum())
