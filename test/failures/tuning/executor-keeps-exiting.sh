# A library ends the executor's JVM.
# cause: ExecutorsFailing
# engines: spark-4.1.2
java_job "${EXECUTOR[@]}" --conf spark.task.maxFailures=1 <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.range(1).javaRDD().foreach(id -> Runtime.getRuntime().halt(7));
  }
}
JAVA
