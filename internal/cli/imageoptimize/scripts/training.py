"""Loads the classes that connect Spark with Python."""
from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
spark.sparkContext.parallelize(range(10), 2).map(lambda number: (number % 2, 1)).reduceByKey(max).collect()
spark.createDataFrame([(1,)], "number long").select(functions.udf(str)("number")).collect()
spark.stop()
