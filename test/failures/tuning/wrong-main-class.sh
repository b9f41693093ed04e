# The main class is misspelled.
# cause: MissingMainClass
# engines: spark-3.5.5 spark-4.1.2
compile <<<'public class Main {}'
submit --class com.example.Mian job.jar
