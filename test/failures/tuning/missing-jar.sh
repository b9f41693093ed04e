# The main jar is not in the image.
# cause: MissingMainFile
# engines: spark-3.5.5 spark-4.1.2
submit --class Main local:///app/job.jar
