# Native code crashes the driver's JVM.
# cause: ProcessCrashed
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    org.apache.spark.unsafe.Platform.putLong(null, 0, 1);
  }
}
JAVA
