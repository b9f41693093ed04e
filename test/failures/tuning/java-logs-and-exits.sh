# The job catches every exception, logs it and exits with 1.
# cause: UnknownHost
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      spark.read().text("hdfs://namenode.invalid:8020/orders").count();
    } catch (Exception e) {
      org.slf4j.LoggerFactory.getLogger(Main.class).error("The job has failed", e);
      System.exit(1);
    }
  }
}
JAVA
