apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: count
  namespace: jobs
spec:
  flinkConfiguration:
    high-availability.storageDir: s3://ha
    high-availability.type: kubernetes
    state.checkpoints.dir: s3://c
    taskmanager:
      numberOfTaskSlots: 2
  flinkVersion: v2_1
  image: flink
  job:
    args:
    - first
    jarURI: local:///a.jar
    parallelism: 2
    upgradeMode: last-state
  jobManager:
    resource:
      memory: 1g
  podTemplate:
    kind: Pod
    metadata:
      labels:
        team: data
  restartNonce: 3
  taskManager:
    resource:
      memory: 1g
status:
  attempts:
  - number: 1
    runningTime: "2026-01-01T00:00:00Z"
    startTime: "2026-01-01T00:00:00Z"
  clusterInfo:
    flink-revision: ""
    flink-version: ""
    total-cpu: "1"
    total-memory: "1073741824"
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Running
    status: "True"
    type: Running
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: the job is running
    reason: Running
    status: "True"
    type: Ready
  jobManagerDeploymentStatus: READY
  jobStatus:
    jobId: 7c6feb54e9006b9cd8954d14e49e0d48
    startTime: "0"
    state: RUNNING
    updateTime: "1767225600000"
  lifecycle:
    activeSince: "2026-01-01T00:00:00Z"
    cause: SpecChanged
    checkpoint:
      id: 1
      path: s3://c/7c6feb54e9006b9cd8954d14e49e0d48/chk-1
      time: "2026-01-01T00:00:00Z"
    fingerprint: v1:5936e12f29e4de585345a135ff538115
    highAvailability: Kubernetes
    message: the job is running
    nonces:
      restart: 3
    phase: Deployed
    reason: Running
    restore:
      from: Empty
    seen:
      checkpoint: true
      job: true
      jobManager: a
      start: true
    stable: true
  lifecycleState: STABLE
  reconciliationStatus:
    lastReconciledSpec: '{"spec":{"flinkConfiguration":{"state.checkpoints.dir":"s3://c","high-availability.storageDir":"s3://ha","high-availability.type":"kubernetes","taskmanager":{"numberOfTaskSlots":2}},"flinkVersion":"v2_1","image":"flink","job":{"args":["first"],"jarURI":"local:///a.jar","parallelism":2,"state":"running","upgradeMode":"last-state"},"jobManager":{"resource":{"memory":"1g"}},"podTemplate":{"kind":"Pod","metadata":{"labels":{"team":"data"}}},"restartNonce":3,"taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    lastStableSpec: '{"spec":{"flinkConfiguration":{"state.checkpoints.dir":"s3://c","high-availability.storageDir":"s3://ha","high-availability.type":"kubernetes","taskmanager":{"numberOfTaskSlots":2}},"flinkVersion":"v2_1","image":"flink","job":{"args":["first"],"jarURI":"local:///a.jar","parallelism":2,"state":"running","upgradeMode":"last-state"},"jobManager":{"resource":{"memory":"1g"}},"podTemplate":{"kind":"Pod","metadata":{"labels":{"team":"data"}}},"restartNonce":3,"taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    reconciliationTimestamp: 1767225600000
    state: DEPLOYED
  taskManager:
    labelSelector: component=taskmanager,app=count
    replicas: 1
