# The driver keeps every row of a large export in a map, and runs out of heap.
# cause: OutOfMemory
# engines: spark-4.1.2
java_job "${EXECUTOR[@]}" <<'JAVA'
import java.util.*;
import org.apache.spark.sql.*;
import org.slf4j.*;
public class Main {
  static final Logger LOG = LoggerFactory.getLogger("com.example.InvoiceReport");
  static int render(Dataset<Row> invoices) {
    Map<Long, String> pages = new HashMap<>();
    for (Iterator<Row> rows = invoices.toLocalIterator(); rows.hasNext();) {
      Row row = rows.next();
      pages.put(row.getLong(0), "<tr><td>" + row.getString(1) + "</td></tr>");
    }
    return pages.size();
  }
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("invoice-report").getOrCreate();
    try {
      LOG.info("Rendered {} invoices", render(spark.range(0, 30000, 1, 20).selectExpr("id", "repeat(uuid(), 1000)")));
    } catch (Exception e) {
      LOG.error("Report failed", e);
      throw e;
    } finally {
      spark.stop();
    }
  }
}
JAVA
