import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Sums on an executor, and prints what that executor sees of its pod. */
public class Tally {
  /** Stands where the JMX exporter does, and is given the same PORT:FILE. */
  public static void premain(String argument) {
    System.setProperty("tally.agent", argument);
  }

  /** Says whether a rule in the agent's file matches a bean of Spark's, written as the exporter would write it. */
  static String agent() throws Exception {
    String[] argument = System.getProperty("tally.agent").split(":");
    for (ObjectName bean : ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("metrics:*"), null)) {
      String text = "metrics<" + bean.getKeyPropertyListString().replace(",", ", ") + "><>Value: 0";
      Matcher rule = Pattern.compile("pattern: '?(.*?)'?\n").matcher(Files.readString(Path.of(argument[1])));
      while (rule.find()) {
        if (text.matches(".*" + rule.group(1) + ".*")) {
          return argument[0] + ", with rules for its beans";
        }
      }
    }
    return "no rule matches";
  }

  public static void main(String[] args) {
    JavaSparkContext spark = new JavaSparkContext(new SparkConf());
    System.out.println("sum=" + spark.parallelize(List.of(1, 2, 3, 4), 2).reduce(Integer::sum));
    System.out.println("arguments=" + String.join("|", args));
    System.out.println("property=" + spark.getConf().get("spark.tally.text").replace("\n", "<newline>"));
    System.out.println(spark.parallelize(List.of(0), 1).map(ignored -> String.join("\n",
        "executor.env=" + System.getenv("GREETING"),
        "executor.derived=" + System.getenv("WHO"),
        "executor.option=" + System.getProperty("tally.option"),
        "executor.configMap=" + Files.readString(Path.of("/etc/lookup/colour")),
        "executor.secret=" + Files.readString(Path.of("/etc/keys/password")),
        "executor.init=" + Files.readString(Path.of("/prepared/note")).trim(),
        "executor.confDir=" + System.getenv("SPARK_CONF_DIR"),
        "executor.agent=" + agent(),
        "executor.scratch=" + System.getenv("SPARK_LOCAL_DIRS"))).first());
    spark.stop();
  }
}
