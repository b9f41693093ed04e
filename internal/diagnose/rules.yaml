# The rules of the classifier. rules.go describes the fields. In each list the first rule that matches decides, so a
# specific rule comes before a general one.
#
# What a group of a pattern matches goes into the status. A group may match only names of classes, modules, hosts,
# options and files, and never free text.

# These rules explain the exception or the exit that ended a job.
failures:
  # Spark stops by itself with exit code 11, and the job's exception only follows from that. If that exception ends the
  # main thread before Spark has stopped, the exit code is 1.
  - engine: spark
    exitCodes: [1, 11]
    logPattern: Max number of executor failures
    cause: ExecutorsFailing
    summary: Spark gave up because too many executors have failed.
    remedy: &readExecutorLog Read the log of an executor. With spark.kubernetes.executor.deleteOnTermination=false, Spark keeps their pods.
    example: tuning/too-many-failed-executors.spark-4.1.2.log

  # These errors quote a value, whose words must not be mistaken for those of another error.

  - engine: spark
    pattern: >-
      IllegalArgumentException: (?:(?P<option>spark\.[\w.]+) should be |\[INVALID_CONF_VALUE.* in the config "(?P<option>spark\.[\w.]+)" is invalid)|NumberFormatException: Illegal value for config key (?P<option>spark\.[\w.]*\w)
    cause: InvalidConfiguration
    summary: &badOption The option ${option} has a value that it does not take.
    remedy: &correctOption Correct the value, in the manifest or in the job's code.
    example: tuning/bad-option-value.spark-3.5.5.log
  - engine: flink
    pattern: "IllegalArgumentException: Could not parse value .* for key '(?P<option>[\\w.-]+)'"
    stackPattern: at org\.apache\.flink\.configuration\.
    cause: InvalidConfiguration
    summary: *badOption
    remedy: *correctOption
    example: tuning/flink-bad-option-value.flink-2.1.0.log
  - pattern: >-
      \[(?:CAST_|CANNOT_PARSE|MALFORMED_|USER_RAISED)|NumberFormatException: For input string|ValueError: (?:invalid literal|could not convert)|DateTimeParseException: Text
    cause: ApplicationFailed
    summary: &badData The job has met data that it cannot process.
    remedy: &correctData Correct the data, or make the job tolerate such rows.
    example: tuning/bad-cast.spark-4.1.2.log

  # Native crashes

  - pattern: 'Fatal Python error: (?:Segmentation fault|Bus error|Illegal instruction|Aborted)'
    cause: ProcessCrashed
    workerCause: ProcessCrashed
    summary: Native code has crashed a Python process in the ${pod}'s pod.
    remedy: Look at the Python frame that the log names, and at the versions of the native libraries in ${value:image}.
    example: tuning/python-worker-segfault.spark-4.1.2.log
  - exitCodes: [132, 134, 135, 136, 139]
    cause: ProcessCrashed
    workerCause: ProcessCrashed
    summary: Native code has crashed the ${pod}.
    remedy: Check that the native libraries in the image ${value:image} fit each other and the node's processor.
    example: tuning/jvm-segfault.spark-3.5.5.log

  # Limits whose errors also mention memory, connections or timeouts

  - engine: spark
    pattern: is bigger than spark\.driver\.maxResultSize
    cause: ResultTooLarge
    summary: The tasks have returned more to the driver than spark.driver.maxResultSize allows.
    remedy: >-
      Write the result to storage instead of collecting it, or raise ${field:spark.driver.maxResultSize}, which is now
      ${value:spark.driver.maxResultSize}.
    example: tuning/result-too-large.spark-4.1.2.log
  - engine: spark
    pattern: Could not execute broadcast in \d+ secs
    cause: BroadcastFailed
    summary: The side of a join that Spark broadcasts was not ready in time.
    remedy: >-
      Raise ${field:spark.sql.broadcastTimeout}, which is now ${value:spark.sql.broadcastTimeout}, or remove the broadcast hint and
      set spark.sql.autoBroadcastJoinThreshold to -1.
    example: tuning/broadcast-timeout.spark-3.5.5.log
  - engine: spark
    pattern: Cannot broadcast the table (?:that is larger|over)
    cause: BroadcastFailed
    summary: The side of a join that Spark broadcasts is larger than Spark allows.
    remedy: >-
      Remove the broadcast hint and lower ${field:spark.sql.autoBroadcastJoinThreshold}, which is now
      ${value:spark.sql.autoBroadcastJoinThreshold}. More memory does not help.
    example: tuning/broadcast-over-limit.spark-4.1.2.log
  - engine: spark
    pattern: Not enough memory to build and broadcast
    cause: BroadcastFailed
    memory: heap
    summary: The side of a join that Spark broadcasts is too large.
    remedy: >-
      Remove the broadcast hint and lower ${field:spark.sql.autoBroadcastJoinThreshold}, which is now
      ${value:spark.sql.autoBroadcastJoinThreshold}, or raise ${field:pod.memory}. The driver's heap is now ${value:pod.memory}.
    example: tuning/broadcast-too-large.spark-4.1.2.log
  - pattern: No space left on device|Disk quota exceeded|DiskErrorException|low on resource. ephemeral-storage|ephemeral local storage usage exceeds|Usage of EmptyDir volume
    cause: DiskFull
    workerCause: DiskFull
    summary: ${Pod} ran out of disk space.
    remedy: Mount a larger volume for its scratch files or its output, or raise its ephemeral-storage limit.
    example: tuning/disk-full.spark-4.1.2.log

  # Memory

  - pattern: 'OutOfMemoryError: (?:Metaspace|Compressed class space)'
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} ran out of metaspace, which holds the JVM's classes.
    remedy: Raise its -XX:MaxMetaspaceSize, or in Flink its memory.jvm-metaspace.size. If the error returns, look for a leak of class loaders.
    example: tuning/driver-metaspace.spark-3.5.5.log
  - engine: flink
    pattern: 'OutOfMemoryError: (?:Direct buffer memory|Cannot reserve)|OutOfDirectMemoryError'
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} ran out of direct memory.
    remedy: >-
      Raise ${field:taskmanager.memory.task.off-heap.size}, which is now ${value:taskmanager.memory.task.off-heap.size}, or for a
      JobManager jobmanager.memory.off-heap.size.
    example: tuning/flink-taskmanager-direct-memory.flink-2.1.0.log
  - pattern: 'OutOfMemoryError: (?:Direct buffer memory|Cannot reserve)|OutOfDirectMemoryError'
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} ran out of direct memory.
    remedy: Raise its -XX:MaxDirectMemorySize, and ${field:pod.memoryOverhead} by as much. The overhead is now ${value:pod.memoryOverhead}.
    example: tuning/driver-direct-memory.spark-4.1.2.log
  - pattern: 'OutOfMemoryError: unable to create (?:new )?native thread'
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} could not start another thread.
    remedy: Look for thread pools that the job never closes, and at the node's limit on processes per pod. More heap does not help.
    example: tuning/out-of-threads.spark-3.5.5.log
  - engine: flink
    pattern: OutOfMemoryError
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} ran out of heap.
    remedy: Raise ${field:pod.memory}, which is now ${value:pod.memory}. Large state belongs in the RocksDB backend.
    example: tuning/flink-taskmanager-heap.flink-1.20.0.log
  - engine: spark
    pattern: OutOfMemoryError|ExecutorLostFailure(?s:.*)exit(?:ed with)? code:? 52\b
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    memory: heap
    summary: ${Pod} ran out of heap.
    remedy: &raiseHeap >-
      Raise ${field:pod.memory}; the heap is now ${value:pod.memory}. Or give the ${pod} less data at once. A driver is filled by
      collect() and toPandas(), and an executor by large partitions.
    example: tuning/executor-heap.spark-4.1.2.log
  - engine: spark
    exitCodes: [52]
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    memory: heap
    summary: ${Pod} ran out of heap.
    remedy: *raiseHeap
    example: tuning/local-task-heap.spark-3.5.5.log
  - engine: spark
    pattern: TaskResultLost|SparkContext was shut down|Answer from Java side is empty|Py4JNetworkError
    # An executor's error appears only in a line that says "Lost task", or after the job has been aborted.
    logPattern: '(?m)^(?:Caused by: |Exception in thread ".*" )?java\.lang\.OutOfMemoryError'
    cause: OutOfMemory
    memory: heap
    summary: The driver ran out of heap, and the job's last error follows from that.
    remedy: *raiseHeap
    example: tuning/collect-too-much.spark-3.5.5.log
  - engine: spark
    pattern: '(?m)^(?:[\w.]+\.)?_?\w*MemoryError\b'
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    memory: python
    summary: Python ran out of memory in the ${pod}'s pod.
    remedy: >-
      Raise ${field:pod.memoryOverhead}; the overhead is now ${value:pod.memoryOverhead}. On executors,
      spark.executor.pyspark.memory limits Python too, and is now ${value:spark.executor.pyspark.memory}.
    example: tuning/python-worker-limit.spark-4.1.2.log
  - engine: spark
    # Under cgroup v1 the kernel kills only a container's largest process, so the pod does not show OOMKilled.
    pattern: Python worker exited unexpectedly \(crashed\)|ExecutorLostFailure(?s:.*)(?:OOMKilled|exit(?:ed with)? code:? 137\b)
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    memory: overhead
    summary: A process in the ${pod}'s pod was killed, most likely for its memory use.
    remedy: >-
      Raise ${field:pod.memoryOverhead}; the overhead is now ${value:pod.memoryOverhead}. If that changes nothing, set
      spark.python.worker.faulthandler.enabled to see whether native code crashes.
    example: tuning/python-worker-killed.spark-4.1.2.log

  # Lost workers

  - engine: spark
    pattern: FetchFailedException|has failed the maximum allowable number of times
    cause: ShuffleFetchFailed
    summary: Tasks could not fetch their shuffle data, because the executor or the disk that held it is gone.
    remedy: >-
      Find out why executors end, most often for memory or an eviction. Smaller partitions help:
      ${field:spark.sql.shuffle.partitions} is now ${value:spark.sql.shuffle.partitions}.
    example: tuning/shuffle-files-lost.spark-4.1.2.log
  - engine: spark
    pattern: ExecutorLostFailure
    cause: ExecutorsFailing
    summary: Spark gave up because it kept losing executors.
    remedy: *readExecutorLog
    example: tuning/executor-keeps-exiting.spark-4.1.2.log
  - engine: flink
    pattern: >-
      TaskManager with id \S+ (?:is no longer reachable|timed out)|The TaskExecutor is shutting down|Pod terminated|TaskExecutor \S+ has no more allocated slots|Connection unexpectedly closed by remote task manager|Lost connection to task manager|The assigned slot \S+ was removed
    cause: TaskManagerLost
    summary: The job has lost a TaskManager.
    remedy: Look at the events of that pod for an eviction or OOMKilled. A TaskManager's memory is set by spec.taskManager.resource.memory.
    example: tuning/flink-taskmanager-dies.flink-2.1.0.log
  - engine: flink
    pattern: NoResourceAvailableException
    cause: NotEnoughSlots
    summary: The job did not get a task slot for each of its parallel tasks.
    remedy: >-
      Find out why TaskManagers do not start, or lower spec.job.parallelism, or raise ${field:taskmanager.numberOfTaskSlots},
      which is now ${value:taskmanager.numberOfTaskSlots}.
    example: tuning/flink-no-slots.flink-1.20.0.log

  # Flink's state

  - engine: flink
    pattern: (?:Cannot find checkpoint or savepoint file/directory|Cannot find meta data file '_metadata' in directory) '(?P<restorePath>[^']*)'
    cause: RestorePathNotFound
    summary: Flink finds no complete checkpoint or savepoint at ${restorePath}.
    remedy: Check that the JobManager can read that path, or start the job from another path.
    example: tuning/flink-no-savepoint.flink-2.1.0.log
  - engine: flink
    pattern: Cannot map checkpoint/savepoint state for operator (?P<operator>[0-9a-f]{32})
    cause: IncompatibleState
    summary: The saved state has the operator ${operator}, which the job no longer has.
    remedy: Give the operator its earlier uid. To drop that operator's state, set spec.job.allowNonRestoredState to true.
    example: tuning/flink-operator-removed.flink-2.1.0.log
  - engine: flink
    pattern: StateMigrationException|Max parallelism mismatch|maximum parallelism \(\d+\) with which the latest checkpoint|Failed to rollback to checkpoint/savepoint|local class incompatible(?s:.*)[Rr]estor|[Rr]estor(?s:.*)local class incompatible
    cause: IncompatibleState
    summary: The job cannot read its saved state, because a type or the maximum parallelism has changed.
    remedy: Undo that change. Or give the operator a new uid and set spec.job.allowNonRestoredState to true, which drops its state.
    example: tuning/flink-state-type-changed.flink-1.20.0.log
  - engine: flink
    pattern: Exceeded checkpoint tolerable failure threshold
    cause: CheckpointsFailing
    summary: The job has failed because its checkpoints fail.
    remedy: >-
      If they expire, remove the backpressure, turn on unaligned checkpoints, or raise ${field:execution.checkpointing.timeout},
      which is now ${value:execution.checkpointing.timeout}. Otherwise check the checkpoint directory.
    example: tuning/flink-checkpoints-expire.flink-2.1.0.log

  # The entry point

  - engine: spark
    pattern: Failed to load (?:main )?class
    logPattern: Local jar (?P<path>\S+) does not exist
    cause: MissingMainFile
    summary: &noMainFile The file ${path} is not in the ${pod}'s pod.
    remedy: &correctMainFile Correct ${field:mainFile}, or put that file into the image or on a volume.
    example: tuning/missing-jar.spark-4.1.2.log
  - pattern: can't open file '(?P<path>[^']+)'|JAR file does not exist '?(?:file:)?(?P<path>[^\s']+)|Jar file (?P<path>\S+) does not exist
    cause: MissingMainFile
    summary: *noMainFile
    remedy: *correctMainFile
    example: tuning/missing-script.spark-3.5.5.log
  - pattern: 'Failed to load (?:main )?class (?P<class>[\w$.]*[\w$])\.?(?:\n|$)|entry point class ''(?P<class>[\w$.]+)'' was not found'
    cause: MissingMainClass
    summary: The main class ${class} is not in the job's jar.
    remedy: Correct ${field:mainClass}, with the class's package. `jar tf` lists what a jar holds.
    example: tuning/wrong-main-class.spark-3.5.5.log

  # Versions

  - pattern: UnsupportedClassVersionError|Unsupported class file major version
    cause: VersionMismatch
    summary: A class was compiled for a newer Java than the image has.
    remedy: Compile with --release for the Java of the image ${value:image}, or change ${field:image}.
    example: tuning/newer-java.spark-3.5.5.log
  - pattern: Python in worker has different version
    cause: VersionMismatch
    summary: The driver and the executors run different versions of Python.
    remedy: Give both the same image, and the same spark.pyspark.python. Remove PYSPARK_DRIVER_PYTHON and spark.pyspark.driver.python.
    example: tuning/python-versions-differ.spark-4.1.2.log
  - pattern: '(?:NoClassDefFoundError|ClassNotFoundException): scala[./]|NoSuchMethodError: [^\n]*\bscala\.'
    cause: VersionMismatch
    summary: The job or a library was built for another version of Scala than the image has.
    remedy: Build for the Scala of the image ${value:image}, and use packages with that suffix. Spark 3 mostly has 2.12, and Spark 4 has 2.13.
    example: tuning/scala-212-on-213.spark-4.1.2.log
  - engine: flink
    pattern: '(?:NoClassDefFoundError|ClassNotFoundException): org.apache.flink.(?:streaming.api|api|table.api|table.sinks|table.sources|runtime)[./]'
    cause: VersionMismatch
    summary: The job or a connector uses a class that this version of Flink lacks.
    remedy: Build the job, and choose its connectors, for the Flink of the image ${value:image}. Flink 2 has removed SourceFunction and SinkFunction.
    example: tuning/flink-1-jar-on-flink-2.flink-2.1.0.log
  - pattern: >-
      NoSuchMethodError|NoSuchFieldError|AbstractMethodError|IncompatibleClassChangeError|VerifyError|local class incompatible|requires Jackson Databind version|Py4JException: (?:Method|Constructor) (?:org\.apache\.spark\.\S+ ?\(|\S*(?:getEncryptionEnabled|isEncryptionEnabled))|UNSUPPORTED_PACKAGE_VERSION|binary incompatibility|compiled using NumPy 1|InaccessibleObjectException|cannot access class sun\.nio|(?:NoClassDefFoundError|ClassNotFoundException): org.apache.spark.(?:internal|util|sql.catalyst|sql.internal|sql.execution|sql.sources)[./]
    cause: VersionMismatch
    summary: The job or a library was built against other versions than the image has.
    remedy: Build against the versions in the image ${value:image}, mark the engine's own libraries as provided, and shade those that conflict.
    example: tuning/other-spark-version.spark-3.5.5.log

  # Connectors and libraries

  - engine: spark
    pattern: '\[unresolved dependency: (?P<package>[\w.#;+-]+)|download failed: (?P<package>[\w.#;+-]+)'
    cause: UnresolvedPackage
    summary: Spark could not download the package ${package}.
    remedy: >-
      Check its coordinates in ${field:spark.jars.packages}, and that the driver can reach the repository. A package in the image
      needs no download.
    example: tuning/unresolved-package.spark-4.1.2.log
  - engine: spark
    pattern: 'Class org\.apache\.hadoop\.fs\.(?P<scheme>s3a|azurebfs|azure|adl|aliyun)\.\S+ not found|No FileSystem for scheme:? "?(?P<scheme>\w+)|Class com\.google\.cloud\.hadoop\.fs\.(?P<scheme>gcs)\.'
    cause: MissingConnector
    summary: The image lacks the connector for ${scheme}.
    remedy: >-
      Add the connector to the image ${value:image}: hadoop-aws with the AWS SDK bundle for s3a, gcs-connector for gs, or
      hadoop-azure for abfs. Use the version of the image's Hadoop. S3 addresses begin with s3a://.
    example: tuning/script-on-s3.spark-3.5.5.log
  - engine: flink
    pattern: Could not find a file system implementation for scheme '(?P<scheme>\w+)'
    cause: MissingConnector
    summary: Flink has no file system for ${scheme}://.
    remedy: Put its plugin from /opt/flink/opt under /opt/flink/plugins. The official image does so for the jars that ENABLE_BUILT_IN_PLUGINS names.
    example: tuning/flink-no-s3-plugin.flink-2.1.0.log
  - engine: spark
    pattern: 'Failed to find (?:the )?data source: (?P<source>[\w.-]*\w)|Cannot find catalog plugin class for catalog [^:]+: (?P<source>[\w.]*\w)'
    cause: MissingConnector
    summary: The image lacks the connector ${source}.
    remedy: Add its jar to the image ${value:image}, or its package to ${field:spark.jars.packages}.
    example: tuning/no-kafka-source.spark-3.5.5.log
  - engine: flink
    pattern: Could not find any (?:format )?factory for identifier '(?P<factory>[\w.-]+)'|Could not find any (?P<factory>jdbc dialect) factory
    cause: MissingConnector
    summary: The job lacks the connector or format ${factory}.
    remedy: Add it to /opt/flink/lib or to the job's jar. A shaded jar must merge the files under META-INF/services.
    example: tuning/flink-no-connector.flink-1.20.0.log
  - pattern: 'No suitable driver|ClassNotFoundException: [\w.]+Driver\b'
    cause: MissingConnector
    summary: The image lacks the JDBC driver for the job's database.
    remedy: Add the driver's jar to the image ${value:image}, and name its class in the option driver.
    example: tuning/no-jdbc-driver.spark-4.1.2.log
  - pattern: "(?:ModuleNotFoundError|ImportError): No module named '?(?P<module>[\\w.]+)|PACKAGE_NOT_INSTALLED\\] (?P<module>\\w+)|Missing optional dependency '(?P<module>[\\w.]+)'"
    cause: MissingDependency
    workerCause: MissingDependency
    summary: ${Pod} lacks the Python module ${module}.
    remedy: Install the module in the image ${value:image}. A module of your own can go into spark.submit.pyFiles, which is spec.deps.pyFiles in Kubeflow's API.
    example: tuning/no-module-on-executor.spark-3.5.5.log
  - pattern: '(?:NoClassDefFoundError|ClassNotFoundException): (?:Class |Failed to find class )?(?P<class>[\w$]+(?:[./][\w$]+)*)(?: not found|\n|$)|Cannot load user class: (?P<class>[\w$.]+)|Failed to load [\w$.]+: (?P<class>[\w$/]+)'
    cause: MissingDependency
    workerCause: MissingDependency
    summary: ${Pod} lacks the class ${class}.
    remedy: Add the library that has this class to the job's jar or to the image ${value:image}.
    example: tuning/no-library-class.spark-4.1.2.log
  - engine: spark
    pattern: "'JavaPackage' object is not callable"
    cause: MissingDependency
    summary: Python code has called a Java class that is not on the class path.
    remedy: Add the jar that belongs to the Python library to the image ${value:image}, or its package to ${field:spark.jars.packages}.
    example: tuning/no-jar-for-wrapper.spark-3.5.5.log
  - pattern: 'Cannot run program "(?P<program>[\w./-]+)"[^\n]*error=2|UnsatisfiedLinkError[^\n]*? (?P<program>[\w./-]+) in java\.library\.path|(?P<program>lib[\w.-]+): cannot open shared object file'
    cause: MissingDependency
    workerCause: MissingDependency
    summary: The ${pod}'s image lacks ${program}.
    remedy: Install it in the image ${value:image}, or change ${field:image}. Spark's images have Python only if their tag says python3.
    example: tuning/no-python.spark-3.5.5.log
  - engine: spark
    pattern: 'FileNotFoundException: (?:File )?(?:file:)?(?P<path>/[^\s:]+)'
    stackPattern: SparkContext\.addFile|DependencyUtils
    cause: MissingDependency
    summary: The file ${path}, which the job lists as a dependency, is not in the driver's pod.
    remedy: Correct its path, or put that file into the image or on a volume.
    example: tuning/no-extra-file.spark-4.1.2.log

  # Identity and permissions

  - pattern: 'invalid null input: name|basedir must be absolute: \?|Invalid UID, could not determine effective user|getpwuid\(\): uid not found'
    cause: UserHasNoName
    workerCause: UserHasNoName
    summary: The user ID that the ${pod} runs as has no entry in the image's /etc/passwd.
    remedy: Set runAsUser in ${field:pod.securityContext} to a user of the image (185 for Spark, 9999 for Flink), or add the user to the image.
    example: tuning/user-without-name.spark-3.5.5.log
  - pattern: 'User \\*"system:serviceaccount:[-a-z0-9]+:(?P<account>[-.a-z0-9]+)\\*" cannot (?P<verb>[a-z]+) resource \\*"(?P<resource>[a-z/]+)'
    cause: AccountLacksPermissions
    summary: The ServiceAccount ${account} may not ${verb} ${resource}.
    remedy: &bindRole Bind a Role with that permission to the ServiceAccount, or name no ServiceAccount so that Stoker generates one.
    example: tuning/service-account-denied.spark-4.1.2.log
  - pattern: 'KubernetesClientException: [^\n]*/namespaces/[-a-z0-9]+/(?P<resource>[a-z]+)\?\S*watch=true\S* Message: Forbidden'
    cause: AccountLacksPermissions
    summary: The job's ServiceAccount may not watch ${resource}.
    remedy: *bindRole
    example: tuning/service-account-cannot-watch.spark-4.1.2.log
  - pattern: ExpiredToken|[Tt]oken (?:has|is) expired|security token included in the request is expired|invalid_grant|AADSTS700024|AADSTS7000222
    cause: AccessDenied
    summary: The job's cloud credentials have expired.
    remedy: Renew them. A job that outlasts a session token needs credentials that renew themselves, such as a workload identity.
    example: tuning/s3-token-expired.spark-4.1.2.log
  - pattern: >-
      NoCredentialsError|Unable to locate credentials|NoAuthWithAWSException|Unable to load (?:AWS )?credentials|DefaultCredentialsError|Application Default Credentials are not available|Error getting access token from metadata server|CredentialUnavailable|Invalid configuration value detected for fs\.azure\.account\.key
    cause: AccessDenied
    summary: The job has no cloud credentials.
    remedy: Give the job's ServiceAccount a cloud role, or give every pod credentials from a Secret.
    example: tuning/s3-no-credentials.spark-4.1.2.log
  - pattern: >-
      Read-only file system|Permission denied|PermissionError|AccessDeniedException: /|Mkdirs failed to create|Failed to create (?:directory for (?:shared|task owned) state|savepoint directory)|EACCES
    cause: AccessDenied
    summary: The job may not read or write a file or a directory.
    remedy: Mount a writable volume at that path, or set fsGroup or runAsUser so that the pod's user may use the path.
    example: tuning/read-only-volume.spark-3.5.5.log
  - pattern: >-
      Access ?Denied|InvalidAccessKeyId|SignatureDoesNotMatch|Status Code: 40[13]\b|40[13]:? (?:Client Error: )?(?:Forbidden|Unauthorized)|An error occurred \(40[13]\)|HTTP response code: 40[13]\b|is not authorized to perform|does not have storage\.\w+\.\w+ access|AccessControlException|(?i:authentication fail(?:ed|ure))|Login failed for user|Access denied for user|ORA-01017|SaslAuthenticationException|AuthorizationException
    cause: AccessDenied
    summary: A storage system, a database or a service has refused the job's credentials.
    remedy: Check which identity the job has, and what that identity may do there. The log names the resource.
    example: tuning/s3-denies.spark-3.5.5.log

  # The network

  - pattern: 'UnknownHostException: (?P<host>[a-zA-Z0-9][\w.-]*\.[\w.-]+|[\w-]+(?m:$))'
    cause: UnknownHost
    summary: The name ${host} does not resolve.
    remedy: &checkName Check its spelling, and the cluster's DNS. A Service in another namespace is NAME.NAMESPACE.
    example: tuning/unknown-host.spark-4.1.2.log
  - pattern: UnknownHostException|UnresolvedAddressException|gaierror|Name or service not known|failure in name resolution|could not translate host name|No resolvable bootstrap urls
    cause: UnknownHost
    summary: The name of a host does not resolve.
    remedy: *checkName
    example: tuning/python-unknown-host.spark-3.5.5.log
  - pattern: PKIX path|SSLHandshakeException|CERTIFICATE_VERIFY_FAILED|SSLPeerUnverifiedException
    cause: ConnectionFailed
    summary: The TLS handshake with a server has failed, most often because the image does not trust the server's certificate.
    remedy: Add the certificate of your authority to the image's trust store, for Java and for Python.
    example: tuning/untrusted-certificate.spark-3.5.5.log
  - pattern: >-
      Connection refused|ConnectException|ConnectTimeout|SocketTimeoutException|NoRouteToHost|No route to host|Network is unreachable|Connection timed out|Read timed out|ReadTimeout|TimeoutError: timed out|Could not connect to the endpoint URL|Communications link failure|The connection attempt failed|Timed out waiting for a node assignment|Timeout expired while fetching topic metadata
    cause: ConnectionFailed
    summary: A server has refused the job's connection, or has not answered in time.
    remedy: Check the address that the log names, that the server is up, and that no NetworkPolicy or firewall is in the way.
    example: tuning/connection-refused.spark-3.5.5.log

  # Options

  - engine: spark
    pattern: 'Kryo serialization failed: Buffer overflow|KRYO_BUFFER_OVERFLOW'
    cause: InvalidConfiguration
    summary: A value is too large for Kryo's buffer.
    remedy: Raise ${field:spark.kryoserializer.buffer.max}, which is now ${value:spark.kryoserializer.buffer.max}.
    example: tuning/kryo-buffer.spark-3.5.5.log
  - engine: spark
    pattern: exceeds (?:max allowed. )?spark\.rpc\.message\.maxSize
    cause: InvalidConfiguration
    summary: A task is too large to send to an executor.
    remedy: >-
      Read large data from storage, or broadcast it. Or raise ${field:spark.rpc.message.maxSize}, which is now
      ${value:spark.rpc.message.maxSize} MiB.
    example: tuning/task-too-large.spark-4.1.2.log
  - engine: spark
    pattern: (?:System|Executor) memory \d+ must be at least
    cause: InvalidConfiguration
    summary: A heap is smaller than the 450 MiB that Spark needs to start.
    remedy: Raise the memory of the driver and the executors. The driver's heap is now ${value:pod.memory}.
    example: tuning/heap-below-minimum.spark-4.1.2.log
  - engine: flink
    pattern: Insufficient number of network buffers
    cause: InvalidConfiguration
    summary: A TaskManager has too few network buffers for the job's parallelism.
    remedy: >-
      Raise ${field:taskmanager.memory.network.fraction}, which is now ${value:taskmanager.memory.network.fraction}, and any
      taskmanager.memory.network.max, or raise spec.taskManager.resource.memory.
    example: tuning/flink-network-buffers.flink-1.20.0.log
  - pattern: >-
      IllegalConfigurationException|INVALID_CONF_VALUE|CANNOT_MODIFY_(?:STATIC_)?CONFIG|Cannot modify the value of a (?:static|Spark) config|must be specified as (?:bytes|seconds)|Could not create the Java Virtual Machine|A fatal exception has occurred\. Program will exit|Error occurred during initialization of VM
    cause: InvalidConfiguration
    summary: The engine or the JVM has rejected an option.
    remedy: Correct the option that the log names.
    example: tuning/flink-memory-too-small.flink-2.1.0.log

  # The job's own queries and data

  - pattern: 'Path does not exist: (?:file:(?P<path>/\S*[^\s.]))?|PATH_NOT_FOUND\](?: Path does not exist: file:(?P<path>/\S*[^\s.]))?|FileNotFoundError[^\n]*?(?:''(?P<path>/[^'']*)'')?(?m:$)|FileNotFoundException[^\n]*(?:No such file|does not exist)|NoSuchFileException|NoSuchKey|NoSuchBucket|FILE_NOT_EXIST'
    cause: ApplicationFailed
    summary: A path that the job reads does not exist.
    remedy: Correct the path, or wait for the data. A local path must be on a volume of every pod.
    example: tuning/missing-input.spark-4.1.2.log
  - pattern: Task not serializable|NotSerializableException|is not serializable|PicklingError
    cause: ApplicationFailed
    summary: A function of the job refers to an object that cannot be sent to the workers.
    remedy: Create that object inside the function, or make it serializable.
    example: tuning/not-serializable.spark-3.5.5.log
  - pattern: >-
      AnalysisException|ParseException|ParserException|SqlValidatorException|table\.api\.(?:Validation|Table)Exception|pyspark\.errors\.exceptions\.base\.PySpark(?:Type|Value|Attribute|Assertion|Key|Index)Error
    cause: ApplicationFailed
    summary: The engine has rejected one of the job's queries.
    remedy: Correct the query, or the table that it names.
    example: tuning/unknown-column.spark-3.5.5.log
  - pattern: >-
      SQLSTATE: 2[23]|\[(?:DIVIDE_BY_ZERO|ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT|INVALID_ARRAY_INDEX|CANNOT_MERGE|CANNOT_READ_FILE_FOOTER|INCONSISTENT_BEHAVIOR)|is not a Parquet file|Parquet column cannot be converted|SchemaColumnConvertNotSupported|Malformed (?:CSV )?record|BadRecordException|Failed to deserialize|JsonParseException|JSONDecodeError|NumberFormatException|DateTimeParseException|ConstraintViolationException|duplicate key value
    cause: ApplicationFailed
    summary: *badData
    remedy: *correctData
    example: tuning/corrupt-parquet.spark-4.1.2.log

# These rules explain what the API server or the kubelet says about a pod. The status keeps the reason that the refusal
# or the eviction has. Only an executor's failure takes its cause from here.
pods:
  - engine: spark
    pattern: ^OOMKilled$
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    memory: overhead
    summary: ${Pod} outgrew its memory limit (OOMKilled).
    remedy: Raise ${field:pod.memoryOverhead}, which covers all memory outside the JVM's heap. The overhead is now ${value:pod.memoryOverhead}.
  - engine: flink
    pattern: ^OOMKilled$
    cause: OutOfMemory
    workerCause: ExecutorOutOfMemory
    summary: ${Pod} outgrew its memory limit (OOMKilled).
    remedy: Raise ${field:pod.memory}, which is now ${value:pod.memory}, and its memory.jvm-overhead.fraction.
  - pattern: low on resource. ephemeral-storage|ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit|Usage of EmptyDir volume
    cause: DiskFull
    summary: ${Pod} was evicted because it ran out of ephemeral storage.
    remedy: Raise its ephemeral-storage request and limit, or the sizeLimit of its emptyDir, or give it a PersistentVolumeClaim for scratch files.
  - pattern: 'failed quota: (?P<quota>[-.\w]+): must specify [^\n]*limits\.cpu'
    summary: ${Pod} cannot be created, because the ResourceQuota ${quota} demands a CPU limit.
    remedy: Set ${field:pod.cpuLimit}, which is now ${value:pod.cpuLimit}. Waiting does not help.
    example: refusals/quota-demands-limit.spark-3.5.5.log
  - pattern: violates PodSecurity "(?P<profile>\w+)
    summary: ${Pod} cannot be created, because it does not meet the namespace's Pod Security profile ${profile}.
    remedy: >-
      Change what the refusal lists, in ${field:pod.securityContext}. The profile restricted needs runAsNonRoot: true,
      allowPrivilegeEscalation: false, capabilities.drop: [ALL] and seccompProfile.type: RuntimeDefault.
    example: refusals/pod-security.spark-4.1.2.log
  - pattern: (?P<bound>maximum|minimum) memory usage per (?:Container|Pod) is (?P<allowed>\w+)
    summary: ${Pod} cannot be created, because a LimitRange sets a ${bound} of ${allowed} for its memory.
    remedy: Change ${field:pod.memory}, which is now ${value:pod.memory}; a Spark pod needs its overhead on top. Or have the LimitRange changed.
    example: refusals/limit-range.spark-4.1.2.log
  - pattern: must be less than or equal to cpu limit|(?:maximum|minimum) cpu usage per (?:Container|Pod)|cpu max limit to request ratio
    summary: ${Pod} cannot be created, because its CPU does not fit its limit or the namespace's LimitRange.
    remedy: Set ${field:pod.cpuLimit}, which is now ${value:pod.cpuLimit}, to at least the pod's cores and within the LimitRange.
    example: refusals/default-cpu-limit.spark-3.5.5.log
