"""Takes memory until it is killed, in the driver or in a task."""
import sys

from pyspark import SparkContext


def eat(_):
    held = []
    while True:
        held.append(b"x" * (32 << 20))


if sys.argv[1] == "driver":
    eat(None)
SparkContext().parallelize([0], 1).foreach(eat)
