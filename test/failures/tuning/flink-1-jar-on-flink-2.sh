# The jar uses an interface that Flink 2 has removed.
# cause: VersionMismatch
# engines: flink-2.1.0
mkdir -p classes stub
echo 'package org.apache.flink.streaming.api.functions.source; public interface SourceFunction {}' >stub/SourceFunction.java
javac -d stub stub/SourceFunction.java
cat >Main.java <<'JAVA'
public class Main {
  public static void main(String[] args) { new org.apache.flink.streaming.api.functions.source.SourceFunction() {}; }
}
JAVA
javac -cp stub -d classes Main.java
package
TASKMANAGERS=0 flink_cluster
