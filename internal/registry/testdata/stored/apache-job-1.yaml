apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  name: tally
  namespace: jobs
  uid: uid-of-tally
spec:
  applicationTolerations:
    restartConfig:
      restartPolicy: Always
    ttlAfterStopMillis: -1
  driverArgs:
  - --day
  - two words
  driverSpec:
    podTemplateSpec:
      spec:
        containers:
        - env:
          - name: MODE
            value: nightly
          volumeMounts:
          - mountPath: /data
            name: data
        nodeSelector:
          pool: batch
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data
  executorSpec:
    podTemplateSpec:
      spec:
        containers:
        - env:
          - name: MODE
            value: nightly
          volumeMounts:
          - mountPath: /data
            name: data
        nodeSelector:
          pool: batch
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data
  jars: local:///srv/tally.jar
  mainClass: com.example.Tally
  runtimeVersions:
    sparkVersion: 4.1.2
  sparkConf:
    spark.driver.cores: "2"
    spark.driver.memory: 1664m
    spark.driver.memoryOverhead: 384m
    spark.executor.cores: "2"
    spark.executor.instances: "3"
    spark.executor.memory: 1664m
    spark.executor.memoryOverhead: 384m
    spark.jars.packages: com.example:extra:1
    spark.kubernetes.container.image: registry.example.com/tally:1
    spark.kubernetes.driver.limit.cores: "2"
    spark.kubernetes.driver.request.cores: 500m
    spark.kubernetes.executor.limit.cores: "2"
    spark.kubernetes.executor.request.cores: 500m
    spark.sql.shuffle.partitions: "8"
status:
  attempts:
  - applicationID: tally-0
    driverPod: tally-0-driver
    driverUID: pod-1
    endTime: "2026-01-01T00:00:00Z"
    message: exit 1
    number: 1
    outcome: Failed
    reason: ApplicationFailed
    stage: Healthy
    stageTime: "2026-01-01T00:00:00.000000Z"
    startTime: "2026-01-01T00:00:00Z"
  - applicationID: tally-1
    driverPod: tally-1-driver
    driverUID: pod-2
    number: 2
    runningTime: "2026-01-01T00:01:00Z"
    stage: Healthy
    stageTime: "2026-01-01T00:01:00.000000Z"
    startTime: "2026-01-01T00:01:00Z"
  conditions:
  - lastTransitionTime: "2026-01-01T00:01:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  currentAttemptSummary:
    attemptInfo:
      failureRestartCounter: 1
      id: 1
      restartCounter: 1
      schedulingFailureRestartCounter: 0
  currentState:
    currentStateSummary: RunningHealthy
    lastTransitionTime: "2026-01-01T00:01:00.000000Z"
    message: the job is running
  lifecycle:
    activeSince: "2026-01-01T00:00:00Z"
    clearedAttempt: 1
    executions: 2
    failures: 1
    fingerprint: v1:c6f08692a48566275f5ed91c42a3bf47
    message: runs
    phase: Running
    reason: DriverRunning
    restartCounts:
      failures: 1
      restarts: 1
    streak: 1
    submissions: 2
  observedGeneration: 1
  previousAttemptSummary:
    attemptInfo:
      failureRestartCounter: 0
      id: 0
      restartCounter: 0
      schedulingFailureRestartCounter: 0
    stateTransitionHistory:
      "0":
        currentStateSummary: Submitted
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: the job has been accepted
      "1":
        currentStateSummary: DriverRequested
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: waits
      "2":
        currentStateSummary: DriverStarted
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: Spark's container is ready
      "3":
        currentStateSummary: DriverReady
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: the driver pod is ready
      "4":
        currentStateSummary: RunningHealthy
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: the job is running
      "5":
        currentStateSummary: Failed
        lastTransitionTime: "2026-01-01T00:00:00.000000Z"
        message: exit 1
  stateTransitionHistory:
    "6":
      currentStateSummary: ScheduledToRestart
      lastTransitionTime: "2026-01-01T00:00:00.000000Z"
      message: the job runs again
    "7":
      currentStateSummary: DriverRequested
      lastTransitionTime: "2026-01-01T00:01:00.000000Z"
      message: waits
    "8":
      currentStateSummary: DriverStarted
      lastTransitionTime: "2026-01-01T00:01:00.000000Z"
      message: Spark's container is ready
    "9":
      currentStateSummary: DriverReady
      lastTransitionTime: "2026-01-01T00:01:00.000000Z"
      message: the driver pod is ready
    "10":
      currentStateSummary: RunningHealthy
      lastTransitionTime: "2026-01-01T00:01:00.000000Z"
      message: the job is running
