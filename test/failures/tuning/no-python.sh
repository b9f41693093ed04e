# The image has no Python of that name.
# cause: MissingDependency
# engines: spark-3.5.5
python_job --conf spark.pyspark.python=python3.99 <<'PYTHON'
print("never runs")
PYTHON
