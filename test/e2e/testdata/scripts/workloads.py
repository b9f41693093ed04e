"""Runs the workload that the argument names, and prints a result that does not depend on the job's size."""
import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", "8").getOrCreate()


def table(rows, keys):
    return spark.range(0, rows, 1, 8).select(
        "id",
        F.pmod(F.xxhash64("id"), F.lit(keys)).alias("key"),
        F.md5(F.col("id").cast("string")).alias("text"),
    )


def join():
    left, right = table(8_000_000, 4_000_000), table(4_000_000, 1).select(F.col("id").alias("key"), F.col("text").alias("name"))
    return left.hint("merge").join(right, "key").agg(F.sum(F.crc32(F.concat("text", "name")))).first()[0]


def aggregation():
    groups = table(14_000_000, 4_000_000).groupBy("key").agg(F.count("*").alias("n"), F.max(F.crc32("text")).alias("top"))
    return groups.agg(F.sum(F.col("n") * F.col("top"))).first()[0]


def skew():
    rows = table(4_000_000, 1000).withColumn("key", F.when(F.col("id") % 2 == 0, 0).otherwise(F.col("key")))
    ranked = rows.withColumn("rank", F.row_number().over(Window.partitionBy("key").orderBy("text")))
    return ranked.agg(F.sum(F.col("rank") * (F.col("id") % 7))).first()[0]


def udf():
    digits = F.udf(lambda text: sum(c.isdigit() for c in text), "int")
    rows = table(3_000_000, 8).withColumn("n", digits("text"))
    ranked = rows.withColumn("rank", F.row_number().over(Window.partitionBy("key").orderBy("text")))
    return ranked.agg(F.sum(F.col("rank") * F.col("n"))).first()[0]


def cache():
    cached = table(6_000_000, 1000).cache()
    return sum(cached.where(F.col("key") % 8 == part).agg(F.sum(F.crc32("text"))).first()[0] for part in range(8))


print("result:", {f.__name__: f for f in (join, aggregation, skew, udf, cache)}[sys.argv[1]]())
spark.stop()
