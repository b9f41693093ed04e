# The jar is for Scala 2.12, and Spark has Scala 2.13.
# cause: VersionMismatch
# engines: spark-4.1.2
mkdir -p classes stub
echo 'package scala; public interface Serializable {}' >stub/Serializable.java
javac -d stub stub/Serializable.java
cat >Main.java <<'JAVA'
public class Main {
  public static void main(String[] args) { System.out.println(new scala.Serializable() {}); }
}
JAVA
javac -cp stub -d classes Main.java
package
submit --class Main job.jar
