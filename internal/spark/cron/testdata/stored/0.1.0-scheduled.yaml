# A schedule that has had a run, as 0.1.0 stores it.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata:
  annotations:
    stoker.dev/run-now: one
  creationTimestamp: "2026-12-25T21:18:52Z"
  generation: 1
  name: nightly
  namespace: test-9mm48
  resourceVersion: "417"
  uid: f3edb682-9b6c-4880-b0eb-d1ea8b00d715
spec:
  concurrencyPolicy: Forbid
  schedule: 30 2 * * *
  template:
    image: registry.example.com/tally:1
    mainApplicationFile: local:///srv/tally.jar
    mainClass: com.example.Tally
    mode: cluster
    sparkVersion: 3.5.5
    type: Scala
  timeZone: Europe/Paris
status:
  conditions:
  - lastTransitionTime: "2026-12-25T21:18:52Z"
    message: each tick starts a run
    observedGeneration: 1
    reason: Scheduled
    status: "True"
    type: Ready
  lastRun: "2026-12-25T21:18:52Z"
  lastRunName: nightly-1798233532232876663
  nextRun: "2026-12-26T01:30:00Z"
  observedGeneration: 1
  scheduleState: Scheduled
  ticks:
    runNow: one
    timing: Europe/Paris 30 2 * * *
