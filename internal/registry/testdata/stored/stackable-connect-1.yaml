apiVersion: spark.stackable.tech/v1alpha1
kind: SparkConnectServer
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  name: tally
  namespace: jobs
  uid: uid-of-tally
spec:
  args:
  - --conf spark.a=b
  executor:
    config:
      resources:
        cpu:
          max: 2
  image:
    productVersion: 4.1.2
status:
  attempts:
  - driverPod: tally-server
    driverUID: pod-1
    number: 1
    runningTime: "2026-01-01T00:00:00Z"
    startTime: "2026-01-01T00:00:00Z"
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Available
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "False"
    type: Progressing
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "False"
    type: Degraded
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "False"
    type: ReconciliationPaused
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: runs
    observedGeneration: 1
    reason: DriverRunning
    status: "False"
    type: Stopped
  lifecycle:
    activeSince: "2026-01-01T00:00:00Z"
    executions: 1
    fingerprint: v1:1ae65b5eaf4a63a4011eefb10b8b1398
    message: runs
    phase: Running
    reason: DriverRunning
    submissions: 1
  observedGeneration: 1
