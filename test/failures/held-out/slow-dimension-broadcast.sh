# The small side of a join is so slow to compute that its broadcast times out.
# cause: BroadcastFailed
# engines: spark-3.5.5
java_job --conf spark.sql.broadcastTimeout=4 --conf spark.sql.adaptive.enabled=false <<'JAVA'
import static org.apache.spark.sql.functions.broadcast;
import org.apache.spark.sql.*;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.EnrichSales");
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("enrich-sales").getOrCreate();
    int status = 0;
    try {
      spark.udf().register("geocode", (UDF1<Long, String>) id -> {
        Thread.sleep(100);
        return "zone-" + id % 12;
      }, DataTypes.StringType);
      Dataset<Row> stores = spark.sql("SELECT id AS store, geocode(id) AS zone FROM range(2000)");
      spark.sql("SELECT id, id % 2000 AS store FROM range(100000)").join(broadcast(stores), "store")
          .write().parquet("out/sales");
    } catch (Exception e) {
      LOG.error("Step enrich failed", e);
      status = 1;
    } finally {
      spark.stop();
    }
    System.exit(status);
  }
}
JAVA
