# The script is not in the image.
# cause: MissingMainFile
# engines: spark-3.5.5 spark-4.1.2
submit local:///app/tally.py
