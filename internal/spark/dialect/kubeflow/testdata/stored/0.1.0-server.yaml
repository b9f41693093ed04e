# A Connect server that is ready, as 0.1.0 stores it.
apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata:
  creationTimestamp: "2026-12-25T21:18:51Z"
  generation: 1
  name: sql
  namespace: test-9mm48
  resourceVersion: "409"
  uid: 728ed279-49c8-4f44-a123-a850d462164c
spec:
  executor:
    coreRequest: 500m
    instances: 1
  image: registry.example.com/spark:1
  server: {}
  sparkVersion: 4.1.2
status:
  attempts:
  - driverPod: sql-server
    driverUID: 8f50b65e-d790-428e-a697-1828c587a647
    number: 1
    runningTime: "2026-12-25T21:18:52Z"
    startTime: "2026-12-25T21:18:51Z"
  conditions:
  - lastTransitionTime: "2026-12-25T21:18:52Z"
    message: the driver is running
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T21:18:52Z"
    message: the driver is running
    observedGeneration: 1
    reason: ServerPodReady
    status: "True"
    type: ServerPodReady
  lastUpdateTime: "2026-12-25T21:18:52Z"
  lifecycle:
    activeSince: "2026-12-25T21:18:51Z"
    executions: 1
    fingerprint: v1:9581910d14e934a91b2816b2eb0dfa8e
    message: the driver is running
    phase: Running
    reason: DriverRunning
    submissions: 1
  observedGeneration: 1
  server:
    podName: sql-server
    serviceName: sql-server
  startTime: "2026-12-25T21:18:51Z"
  state: Ready
