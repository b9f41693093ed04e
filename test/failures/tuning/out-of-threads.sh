# The driver may start no more threads.
# cause: OutOfMemory
# engines: spark-3.5.5
java_job <<'JAVA'
import org.apache.spark.sql.*;
public class Main {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    while (true) new Thread(null, () -> java.util.concurrent.locks.LockSupport.park(), "worker", 1L << 44).start();
  }
}
JAVA
