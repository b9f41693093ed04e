# A function refers to an object that cannot be serialized.
# cause: ApplicationFailed
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Object lock = new Object();
    spark.range(1).javaRDD().map(id -> lock.hashCode()).collect();
  }
}
JAVA
