apiVersion: flink.apache.org/v1beta1
kind: FlinkStateSnapshot
metadata:
  creationTimestamp: "2026-12-30T07:18:05Z"
  generation: 1
  labels:
    job-reference.kind: FlinkSessionJob
    job-reference.name: guest
    snapshot.state: COMPLETED
    snapshot.trigger-type: UPGRADE
    snapshot.type: SAVEPOINT
  name: guest-savepoint-upgrade-1798615085092
  namespace: jobs
  resourceVersion: "496"
  uid: 4132906a-4c44-4075-9d8e-6ad27633c0e6
spec:
  jobReference:
    kind: FlinkSessionJob
    name: guest
  savepoint:
    alreadyExists: true
    disposeOnDelete: false
    formatType: CANONICAL
    path: s3://savepoints/savepoint-cdd5db-1
status:
  conditions:
  - lastTransitionTime: "2026-12-30T07:18:05Z"
    message: ""
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Ready
  observedGeneration: 1
  path: s3://savepoints/savepoint-cdd5db-1
  resultTimestamp: "2026-12-30T07:18:05.157154223Z"
  state: COMPLETED
