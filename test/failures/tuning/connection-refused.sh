# Nothing listens at the address of the file system.
# cause: ConnectionFailed
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.read().text("hdfs://127.0.0.1:8020/orders").count();
  }
}
JAVA
