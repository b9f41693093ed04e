"""Keeps two tasks busy until two executors run, then idles until Spark has given one back."""
import time

from pyspark import SparkContext

spark = SparkContext()


def executors():
    return len(spark._jsc.sc().statusTracker().getExecutorInfos()) - 1


while executors() < 2:
    spark.parallelize(range(4), 4).foreach(lambda _: time.sleep(1))
spark.parallelize(range(8), 8).foreach(lambda _: time.sleep(1))
print("grew to 2")
while executors() > 1:
    time.sleep(0.5)
print("shrank")
