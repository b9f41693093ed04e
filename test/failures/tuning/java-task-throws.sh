# A Java function throws on an executor.
# cause: ApplicationFailed
# engines: spark-3.5.5 spark-4.1.2
java_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(3).javaRDD().map(id -> Integer.parseInt("order-" + id)).collect();
  }
}
JAVA
