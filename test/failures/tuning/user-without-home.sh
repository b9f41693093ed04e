# The user ID has no entry in /etc/passwd, so Ivy finds no home folder.
# cause: UserHasNoName
# engines: spark-3.5.5
touch job.py
setpriv --reuid 1000710000 --regid 0 --clear-groups spark-submit --master 'local[1]' \
  --conf spark.jars.packages=com.example:connector:1.0 job.py
