# An option of the JVM has a bad value.
# cause: InvalidConfiguration
# engines: spark-3.5.5
python_job --driver-java-options -Xss4mb <<'PYTHON'
print("never runs")
PYTHON
