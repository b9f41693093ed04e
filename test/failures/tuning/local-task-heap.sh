# A task fills the heap of a driver that has no executors.
# cause: OutOfMemory
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(1).javaRDD().map(id -> new long[200 << 20].length).collect();
  }
}
JAVA
