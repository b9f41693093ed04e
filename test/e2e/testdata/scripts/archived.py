"""Prints a result, what the driver's class path has under a name that Hadoop's jar has too, and who uses an archive."""
import glob

from pyspark.sql import SparkSession, functions


def uses_archive(_=None):
    return any("/opt/stoker/archives/" in open(maps).read() for maps in glob.glob("/proc/[0-9]*/maps"))


spark = SparkSession.builder.getOrCreate()
digits = functions.udf(lambda number: len(str(number)), "int")
rows = spark.range(10_000).groupBy(digits("id").alias("digits")).sum("id").orderBy("digits").collect()
print("result:", [tuple(row) for row in rows])

jvm = spark.sparkContext._jvm
stream = jvm.java.lang.ClassLoader.getSystemResourceAsStream("yarn-version-info.properties")
print("resource:", jvm.java.util.Scanner(stream).nextLine())
print("archives:", uses_archive(), spark.sparkContext.parallelize([0], 1).map(uses_archive).first())
spark.stop()
