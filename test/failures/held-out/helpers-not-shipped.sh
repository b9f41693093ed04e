# A UDF uses a package that only the driver has on its path.
# cause: MissingDependency
# engines: spark-3.5.5
mkdir -p src/crm_utils
cat >src/crm_utils/__init__.py <<'PYTHON'
def normalize_phone(text):
    return "".join(c for c in text if c.isdigit())
PYTHON
python_job "${EXECUTOR[@]}" <<'PYTHON'
import os, sys
sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "src"))
from crm_utils import normalize_phone
from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.appName("clean-contacts").getOrCreate()
try:
    contacts = spark.range(100).select(F.format_string("(555) 01%02d", "id").alias("phone"))
    contacts.withColumn("phone", F.udf(normalize_phone)("phone")).write.parquet("out/contacts")
finally:
    spark.stop()
PYTHON
