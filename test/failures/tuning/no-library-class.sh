# A class that the job was compiled against is not in its jar.
# cause: MissingDependency
# engines: spark-3.5.5 spark-4.1.2
compile <<'JAVA'
public class Main {
  public static void main(String[] args) { System.out.println(new Settings()); }
}
class Settings {}
JAVA
rm classes/Settings.class
package
submit --class Main job.jar
