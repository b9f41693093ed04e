# A job that was adopted as it ran, as 0.1.0 stores it.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  creationTimestamp: "2026-12-25T21:18:51Z"
  generation: 1
  name: tally
  namespace: test-9mm48
  resourceVersion: "387"
  uid: f7cbf4a1-9be5-4640-9d48-9f3951b620f1
spec:
  driver:
    memory: 1g
  executor:
    instances: 1
  image: registry.example.com/tally:1
  mainApplicationFile: local:///srv/tally.jar
  mainClass: com.example.Tally
  mode: cluster
  sparkVersion: 3.5.5
  type: Scala
status:
  applicationState:
    state: RUNNING
  attempts:
  - adopted: true
    applicationID: spark-7a6f86e558b545a0bed0485f608342ea
    driverPod: tally-driver
    driverUID: 6c54d885-7888-4c87-aeb1-107197bf1a4c
    number: 1
    runningTime: "2026-12-25T21:18:51Z"
    startTime: "2026-12-25T21:18:51Z"
    submissionID: 7a6f86e5-58b5-45a0-bed0-485f608342ea
  conditions:
  - lastTransitionTime: "2026-12-25T21:18:51Z"
    message: the driver is running
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  driverInfo:
    podName: tally-driver
    webUIAddress: 10.96.58.65:4040
    webUIPort: 4040
    webUIServiceName: tally-ui-svc
  executionAttempts: 1
  executorCounts:
    running: 1
  executorState:
    tally-driver-exec-1: RUNNING
  lastSubmissionAttemptTime: "2026-12-25T21:18:51Z"
  lifecycle:
    activeSince: "2026-12-25T21:18:51Z"
    executions: 1
    fingerprint: v1:f9f51f20937cf56ef7f16a1089767252
    message: the driver is running
    phase: Running
    reason: DriverRunning
    submissions: 1
  observedGeneration: 1
  sparkApplicationId: spark-7a6f86e558b545a0bed0485f608342ea
  submissionAttempts: 1
  submissionID: 7a6f86e5-58b5-45a0-bed0-485f608342ea
