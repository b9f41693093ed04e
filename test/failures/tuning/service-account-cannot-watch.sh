# The ServiceAccount may list pods, but may not watch them.
# cause: AccountLacksPermissions
# engines: spark-3.5.5 spark-4.1.2
start_api_server
as_administrator create role spark --verb get,list,create,delete,deletecollection --resource pods,configmaps >/dev/null
as_administrator create rolebinding spark --role spark --serviceaccount team:spark >/dev/null
python_job "${KUBERNETES[@]}" <<'PYTHON'
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()

PYTHON
