"""Keeps two tasks busy until two executors run, then idles until Spark has given one back.

There is only one job. Between two, Spark could drop an executor and ask for another, which would start as the driver ends.
"""
import contextlib
import threading
import time

from pyspark import SparkContext

spark = SparkContext()


def executors():
    return len(spark._jsc.sc().statusTracker().getExecutorInfos()) - 1


def occupy():
    # Its cancellation is an error.
    with contextlib.suppress(Exception):
        spark.parallelize(range(2), 2).foreach(lambda _: time.sleep(3600))


threading.Thread(target=occupy).start()
while executors() < 2:
    time.sleep(0.2)
print("grew to 2")
spark.cancelAllJobs()
while executors() > 1:
    time.sleep(0.2)
print("shrank")
