# Every executor pod fails as it starts.
# cause: ExecutorsFailing
# engines: spark-3.5.5 spark-4.1.2
start_api_server
as_administrator create rolebinding spark --clusterrole cluster-admin --serviceaccount team:spark >/dev/null
while sleep 1; do
  as_administrator get pods -o name | while read -r pod; do
    as_administrator patch "$pod" --subresource status --type merge -p '{"status": {"phase": "Failed"}}'
  done
done >/dev/null 2>&1 &
python_job "${KUBERNETES[@]}" --conf spark.executor.maxNumFailures=1 <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.range(1).count()
PYTHON
