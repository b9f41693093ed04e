# The job calls a Spark method with the signature that it has in Scala 2.12, but Spark is built with Scala 2.13.
# cause: VersionMismatch
# engines: spark-4.1.2
# The stub stands in for the Scala 2.12 build of Spark at compile time.
mkdir -p stub classes
cat >functions.java <<'JAVA'
package org.apache.spark.sql;
public class functions {
  public static Column col(String name) { return null; }
  public static Column concat_ws(String separator, scala.collection.Seq<Column> columns) { return null; }
}
JAVA
cat >Main.java <<'JAVA'
import java.util.*;
import org.apache.spark.sql.*;
import org.slf4j.*;
import scala.collection.JavaConverters;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.SurrogateKeys");
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("surrogate-keys").getOrCreate();
    try {
      Dataset<Row> stores = spark.sql("SELECT id, id % 7 AS region FROM range(100)");
      LOG.info("Read {} stores", stores.count());
      List<Column> keys = List.of(functions.col("region"), functions.col("id"));
      stores.withColumn("key", functions.concat_ws("|", JavaConverters.asScalaBuffer(keys))).show();
    } catch (Throwable t) {
      LOG.error("Job aborted", t);
      spark.stop();
      System.exit(1);
    }
  }
}
JAVA
javac -nowarn -proc:none -d stub -cp '/opt/spark/jars/*' functions.java Main.java >javac.log 2>&1 || { cat javac.log; exit 99; }
cp stub/Main*.class classes
package
submit --class Main job.jar
