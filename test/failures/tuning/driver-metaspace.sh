# The driver runs out of metaspace.
# cause: OutOfMemory
# engines: spark-3.5.5
java_job --driver-java-options -XX:MaxMetaspaceSize=70m <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(3).groupBy("id").count().show();
  }
}
JAVA
