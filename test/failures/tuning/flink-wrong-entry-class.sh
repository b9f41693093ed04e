# The entry class is misspelled.
# cause: MissingMainClass
# engines: flink-1.20.0 flink-2.1.0
compile <<<'public class Main {}'
MAIN=com.example.Mian TASKMANAGERS=0 flink_cluster
