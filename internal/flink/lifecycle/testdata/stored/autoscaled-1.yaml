apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  annotations:
    stoker.dev/held-by: stoker.stoker
  creationTimestamp: "2026-12-26T21:32:02Z"
  finalizers:
  - stoker.dev/state
  generation: 1
  name: count
  namespace: jobs
  uid: 0755d95c-d5a3-4ed6-b389-ef03886e2c13
spec:
  flinkConfiguration:
    execution.checkpointing.interval: 1 s
    job.autoscaler:
      catch-up.duration: 0
      enabled: true
      metrics.window: 1 min
      scale-down.interval: 0
      scale-down.max-factor: 1
      stabilization.interval: 0
      vertex.max-parallelism: 4
    jobmanager.scheduler: adaptive
    state.checkpoints.dir: s3://checkpoints
    state.savepoints.dir: s3://savepoints
  flinkVersion: v1_20
  image: flink
  job:
    args:
    - first
    jarURI: local:///count.jar
    upgradeMode: savepoint
  jobManager:
    resource:
      memory: 1g
  serviceAccount: default
  taskManager:
    resource:
      memory: 1g
status:
  attempts:
  - number: 1
    runningTime: "2026-12-26T21:32:10Z"
    startTime: "2026-12-26T21:32:04Z"
  autoscaler:
    decisions:
    - changes:
      - capacity: 900.4
        from: 1
        id: cbc357ccb763df2852fee8c4fc7d55f2
        name: 'Source: first'
        needed: 3859
        to: 4
      message: 'scaling in place: Source: first cannot grow beyond 4, for its key
        groups, its partitions or job.autoscaler.vertex.max-parallelism; Source: first
        from 1 to 4, since it can take 900.4 records a second and needs room for 3859'
      method: InPlace
      restartSeconds: 2
      time: "2026-12-26T21:32:22Z"
    message: no vertex needs another parallelism
    overrides:
      cbc357ccb763df2852fee8c4fc7d55f2: 4
    reason: Steady
  clusterInfo:
    flink-revision: "0000000"
    flink-version: 2.1.0
    total-cpu: "2"
    total-memory: "2147483648"
  conditions:
  - lastTransitionTime: "2026-12-26T21:32:10Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Running
  - lastTransitionTime: "2026-12-26T21:32:10Z"
    message: the job is running
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Ready
  jobManagerDeploymentStatus: READY
  jobStatus:
    jobId: cf9c1593eb4cddf135ff3f6a13d5e533
    jobName: count
    startTime: "1798320728896"
    state: RUNNING
    updateTime: "1798320730133"
  lifecycle:
    activeSince: "2026-12-26T21:32:04Z"
    cause: SpecChanged
    checkpoint:
      id: 1
      path: file:/checkpoints/cf9c1593eb4cddf135ff3f6a13d5e533/chk-1
      time: "2026-12-26T21:32:11Z"
    fingerprint: v1:9c86a11bd3248f8039c4c82ca3c32923
    message: the job is running
    phase: Deployed
    reason: Running
    restore:
      from: Empty
    seen:
      checkpoint: true
      job: true
      jobManager: 2b50ad1e-d40a-4dba-bd63-4033784b3253/0
      start: true
    stable: true
  lifecycleState: STABLE
  observedGeneration: 1
  reconciliationStatus:
    lastReconciledSpec: '{"spec":{"flinkConfiguration":{"execution.checkpointing.interval":"1
      s","job.autoscaler":{"catch-up.duration":0,"enabled":true,"metrics.window":"1
      min","scale-down.interval":0,"scale-down.max-factor":1,"stabilization.interval":0,"vertex.max-parallelism":4},"jobmanager.scheduler":"adaptive","state.checkpoints.dir":"s3://checkpoints","state.savepoints.dir":"s3://savepoints"},"flinkVersion":"v1_20","image":"flink","job":{"args":["first"],"jarURI":"local:///count.jar","state":"running","upgradeMode":"savepoint"},"jobManager":{"resource":{"memory":"1g"}},"serviceAccount":"default","taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    lastStableSpec: '{"spec":{"flinkConfiguration":{"execution.checkpointing.interval":"1
      s","job.autoscaler":{"catch-up.duration":0,"enabled":true,"metrics.window":"1
      min","scale-down.interval":0,"scale-down.max-factor":1,"stabilization.interval":0,"vertex.max-parallelism":4},"jobmanager.scheduler":"adaptive","state.checkpoints.dir":"s3://checkpoints","state.savepoints.dir":"s3://savepoints"},"flinkVersion":"v1_20","image":"flink","job":{"args":["first"],"jarURI":"local:///count.jar","state":"running","upgradeMode":"savepoint"},"jobManager":{"resource":{"memory":"1g"}},"serviceAccount":"default","taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    reconciliationTimestamp: 1798320724910
    state: DEPLOYED
  taskManager:
    labelSelector: component=taskmanager,app=count
    replicas: 4
