# No JDBC driver fits the URL, which holds a password.
# cause: MissingConnector
# engines: spark-4.1.2
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.read().jdbc("jdbc:oracle:thin:scott/tiger-1234@db.invalid:1521/sales", "orders", new java.util.Properties());
  }
}
JAVA
