apiVersion: flink.apache.org/v1beta1
kind: FlinkSessionJob
metadata:
  annotations:
    stoker.dev/held-by: jobs
  creationTimestamp: "2026-12-30T07:18:04Z"
  finalizers:
  - stoker.dev/state
  generation: 2
  labels:
    target.session: count
  name: guest
  namespace: jobs
  resourceVersion: "498"
  uid: 454275af-a3ec-4517-95a1-f129340dc4d1
spec:
  deploymentName: count
  flinkConfiguration:
    execution.checkpointing.interval: 1 s
  job:
    args:
    - second
    jarURI: http://127.0.0.1:38623
    upgradeMode: savepoint
status:
  attempts:
  - endTime: "2026-12-30T07:18:05Z"
    message: the spec has changed
    number: 1
    outcome: Replaced
    reason: SpecChanged
    runningTime: "2026-12-30T07:18:04Z"
    startTime: "2026-12-30T07:18:04Z"
  - number: 2
    runningTime: "2026-12-30T07:18:05Z"
    startTime: "2026-12-30T07:18:05Z"
  conditions:
  - lastTransitionTime: "2026-12-30T07:18:05Z"
    message: ""
    observedGeneration: 2
    reason: Running
    status: "True"
    type: Running
  - lastTransitionTime: "2026-12-30T07:18:05Z"
    message: the job is running
    observedGeneration: 2
    reason: Running
    status: "True"
    type: Ready
  jobStatus:
    jobId: 5bc186b6698ea41338e310f617769fbc
    jobName: guest
    savepointInfo:
      lastSavepoint:
        formatType: CANONICAL
        location: s3://savepoints/savepoint-cdd5db-1
        timeStamp: 1798615085092
        triggerType: UPGRADE
    startTime: "1798615085125"
    state: RUNNING
    updateTime: "1798615085202"
    upgradeSavepointPath: s3://savepoints/savepoint-cdd5db-1
  lifecycle:
    activeSince: "2026-12-30T07:18:05Z"
    cause: SpecChanged
    checkpoint:
      id: 1
      path: s3://savepoints/savepoint-cdd5db-1
      time: "2026-12-30T07:18:05Z"
    fingerprint: v1:0aa9448fce7f360a68ab409f98d701fa
    message: the job is running
    phase: Deployed
    reason: Running
    restore:
      from: Path
      path: s3://savepoints/savepoint-cdd5db-1
    seen:
      checkpoint: true
      job: true
      jobManager: ec90c3ce-6617-4715-b01a-2c76725d7677/0
      start: true
    stable: true
    streak: 1
  lifecycleState: STABLE
  observedGeneration: 2
  reconciliationStatus:
    lastReconciledSpec: '{"spec":{"deploymentName":"count","flinkConfiguration":{"execution.checkpointing.interval":"1
      s"},"job":{"args":["second"],"jarURI":"http://127.0.0.1:38623","state":"running","upgradeMode":"savepoint"}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":false}}'
    lastStableSpec: '{"spec":{"deploymentName":"count","flinkConfiguration":{"execution.checkpointing.interval":"1
      s"},"job":{"args":["second"],"jarURI":"http://127.0.0.1:38623","state":"running","upgradeMode":"savepoint"}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":false}}'
    reconciliationTimestamp: 1798615085092
    state: DEPLOYED
