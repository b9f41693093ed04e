# The output path names an HDFS name node that does not resolve.
# cause: UnknownHost
# engines: spark-3.5.5
java_job <<'JAVA'
import java.util.concurrent.*;
import org.apache.spark.sql.*;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.TableSync");
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("table-sync").getOrCreate();
    ExecutorService pool = Executors.newFixedThreadPool(2);
    try {
      for (String table : new String[] {"accounts", "payments"}) {
        CompletableFuture.runAsync(() -> {
          Dataset<Long> rows = spark.range(1000);
          LOG.info("Copying {} rows of {}", rows.count(), table);
          rows.write().mode("overwrite").orc("hdfs://namenode.warehouse.invalid:8020/raw/" + table);
        }, pool).join();
      }
    } catch (CompletionException e) {
      throw new RuntimeException("Table sync did not complete", e);
    } finally {
      pool.shutdown();
      spark.stop();
    }
  }
}
JAVA
