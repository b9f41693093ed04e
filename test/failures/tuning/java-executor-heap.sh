# A Java function fills the executor's heap.
# cause: ExecutorOutOfMemory
# engines: spark-3.5.5
java_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(1).javaRDD().map(id -> new long[200 << 20].length).collect();
  }
}
JAVA
