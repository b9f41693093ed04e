# An amount with a thousands separator cannot be cast to a decimal, after the job has given up on an optional metrics service.
# cause: ApplicationFailed
# engines: spark-4.1.2
printf 'order_id,country,amount\n1,DE,19.90\n2,US,"1,204.50"\n3,FR,7.00\n' >orders.csv
python_job <<'PYTHON'
import logging, sys, time, urllib.request
from pyspark.sql import SparkSession, functions as F

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
log = logging.getLogger("orders")

def push_metric(name):
    try:
        urllib.request.urlopen("http://127.0.0.1:9091/metrics/job/orders", f"{name} {time.time()}\n".encode(), 2)
    except OSError:
        log.warning("could not push %s", name, exc_info=True)

def main(spark):
    orders = spark.read.option("header", True).csv("orders.csv")
    revenue = orders.groupBy("country").agg(F.sum(F.col("amount").cast("decimal(12,2)")).alias("revenue"))
    revenue.write.mode("overwrite").parquet("out/revenue")

spark = SparkSession.builder.appName("daily-revenue").getOrCreate()
try:
    push_metric("started")
    main(spark)
except Exception:
    log.exception("daily revenue failed")
    sys.exit(1)
finally:
    push_metric("finished")
    spark.stop()
PYTHON
