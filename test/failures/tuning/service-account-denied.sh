# The ServiceAccount may not read the driver's pod.
# cause: AccountLacksPermissions
# engines: spark-3.5.5 spark-4.1.2
start_api_server
python_job "${KUBERNETES[@]}" --conf spark.kubernetes.driver.pod.name=job-driver <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()

PYTHON
