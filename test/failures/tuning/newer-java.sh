# The jar is for Java 21, and the image has Java 17.
# cause: VersionMismatch
# engines: spark-3.5.5
compile <<<'public class Main { public static void main(String[] args) {} }'
printf '\x41' | dd of=classes/Main.class bs=1 seek=7 conv=notrunc status=none
package
submit --class Main job.jar
