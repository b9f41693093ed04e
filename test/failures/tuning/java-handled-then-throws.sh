# The job logs a failed look-up of a host, goes on, and then fails on a null.
# cause: ApplicationFailed
# engines: spark-4.1.2
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      java.net.InetAddress.getByName("metrics.invalid");
    } catch (Exception e) {
      e.printStackTrace();
    }
    spark.range(3).count();
    System.getenv("RUN_DATE").trim();
  }
}
JAVA
