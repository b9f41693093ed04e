# The job parallelizes a local list, which makes a task larger than the largest message that Spark is allowed to send.
# cause: InvalidConfiguration
# engines: spark-3.5.5
python_job "${EXECUTOR[@]}" --conf spark.rpc.message.maxSize=8 <<'PYTHON'
import logging, uuid
from pyspark.sql import SparkSession
from pyspark.errors import AnalysisException

logging.basicConfig(level=logging.INFO)
log = logging.getLogger("sku-index")
spark = SparkSession.builder.appName("sku-index").getOrCreate()
try:
    try:
        since = spark.read.parquet("state/watermark").first()[0]
    except AnalysisException as error:
        log.warning("no watermark, doing a full load: %s", error)
        since = 0
    products = [(i, uuid.uuid4().hex * 20) for i in range(since, 50000)]
    spark.createDataFrame(products, "id long, description string").write.parquet("out/products")
finally:
    spark.stop()
PYTHON
