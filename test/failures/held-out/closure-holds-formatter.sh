# A lambda captures a date formatter, which cannot be serialized.
# cause: ApplicationFailed
# engines: spark-4.1.2
java_job <<'JAVA'
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.Shipments");
  public static void main(String[] args) {
    try {
      Class.forName("io.opentelemetry.api.GlobalOpenTelemetry");
    } catch (ClassNotFoundException e) {
      LOG.warn("Tracing is off", e);
    }
    try (JavaSparkContext sc = new JavaSparkContext(new SparkConf().setAppName("shipments"))) {
      DateTimeFormatter format = DateTimeFormatter.ofPattern("dd.MM.yyyy");
      var days = sc.parallelize(List.of("01.03.2025", "02.03.2025"));
      LOG.info("Read {} shipments", days.count());
      days.map(day -> LocalDate.parse(day, format).toString()).saveAsTextFile("out/shipments");
    }
  }
}
JAVA
