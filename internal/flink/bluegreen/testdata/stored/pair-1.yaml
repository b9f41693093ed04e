apiVersion: flink.apache.org/v1beta1
kind: FlinkBlueGreenDeployment
metadata:
  creationTimestamp: "2026-12-26T21:32:02Z"
  generation: 2
  name: count
  namespace: jobs
  uid: 953a5b0c-9479-4483-8db3-bf0a214a5a99
spec:
  ingress:
    template: '{{name}}.example.com'
  template:
    metadata:
      labels:
        team: data
    spec:
      flinkConfiguration:
        execution.checkpointing.interval: 1 s
        state.checkpoints.dir: s3://checkpoints
        state.savepoints.dir: s3://savepoints
      flinkVersion: v1_20
      image: flink
      job:
        args:
        - second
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
  blueGreenState: ACTIVE_GREEN
  conditions:
  - lastTransitionTime: "2026-12-26T21:32:51Z"
    message: 'count-green: the job is running'
    observedGeneration: 2
    reason: Running
    status: "True"
    type: Ready
  jobStatus:
    jobId: 73927194755209fda8a99d69497275b2
    jobName: count-green
    state: RUNNING
  lastReconciledSpec: '{"spec":{"ingress":{"template":"{{name}}.example.com"},"template":{"metadata":{"labels":{"team":"data"}},"spec":{"flinkConfiguration":{"execution.checkpointing.interval":"1
    s","state.checkpoints.dir":"s3://checkpoints","state.savepoints.dir":"s3://savepoints"},"flinkVersion":"v1_20","image":"flink","job":{"args":["second"],"jarURI":"local:///count.jar","upgradeMode":"savepoint"},"jobManager":{"resource":{"memory":"1g"}},"serviceAccount":"default","taskManager":{"resource":{"memory":"1g"}}}}}}'
  lastReconciledTimestamp: "2026-12-26T21:32:20Z"
  lifecycle:
    active: green
    message: 'count-green: the job is running'
    number: 2
    phase: Active
    reason: Running
    restore:
      from: Path
      path: s3://savepoints/savepoint-4fa786-1
    target: v1:82009087b95b8ec1516ff03a825aec93
  observedGeneration: 2
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  annotations:
    stoker.dev/fingerprint: v1:ef1a9c94feb468a72ed9e49dcd657446
    stoker.dev/held-by: stoker.stoker
    stoker.dev/start: "2"
    stoker.dev/template: v1:f0ba7d3620d7370696b037ff5cb6bb78
  creationTimestamp: "2026-12-26T21:32:24Z"
  finalizers:
  - stoker.dev/state
  generation: 1
  labels:
    flink/blue-green-deployment-type: GREEN
    team: data
  name: count-green
  namespace: jobs
  ownerReferences:
  - apiVersion: flink.apache.org/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: FlinkBlueGreenDeployment
    name: count
    uid: 953a5b0c-9479-4483-8db3-bf0a214a5a99
  uid: b92f9c69-3eb2-44af-8b99-06b50a764494
spec:
  flinkConfiguration:
    execution.checkpointing.interval: 1 s
    state.checkpoints.dir: s3://checkpoints
    state.savepoints.dir: s3://savepoints
  flinkVersion: v1_20
  image: flink
  job:
    args:
    - second
    initialSavepointPath: s3://savepoints/savepoint-4fa786-1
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
    runningTime: "2026-12-26T21:32:37Z"
    startTime: "2026-12-26T21:32:28Z"
  clusterInfo:
    flink-revision: "0000000"
    flink-version: 2.1.0
    total-cpu: "2"
    total-memory: "2147483648"
  conditions:
  - lastTransitionTime: "2026-12-26T21:32:37Z"
    message: ""
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Running
  - lastTransitionTime: "2026-12-26T21:32:37Z"
    message: the job is running
    observedGeneration: 1
    reason: Running
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T21:32:35Z"
    message: The account default may not list pods (the JobManager dies as it starts);
      watch pods (the JobManager dies as it starts); get deployments.apps (no TaskManager
      starts, since that is to own them); update deployments.apps/finalizers (no TaskManager
      starts where the API server checks who may name an owner); create pods (no TaskManager
      starts); delete pods (idle and failed TaskManagers are left behind). `stoker
      rbac -f` prints the Role that the job needs.
    observedGeneration: 1
    reason: AccountLacksPermissions
    status: "True"
    type: PermissionsMissing
  jobManagerDeploymentStatus: READY
  jobStatus:
    jobId: 73927194755209fda8a99d69497275b2
    jobName: count-green
    startTime: "1798320756879"
    state: RUNNING
    updateTime: "1798320757496"
    upgradeSavepointPath: s3://savepoints/savepoint-4fa786-1
  lifecycle:
    activeSince: "2026-12-26T21:32:28Z"
    cause: SpecChanged
    checkpoint:
      id: 1
      path: s3://savepoints/savepoint-4fa786-1
      time: "2026-12-26T21:32:36Z"
    fingerprint: v1:f0ba7d3620d7370696b037ff5cb6bb78
    message: the job is running
    phase: Deployed
    reason: Running
    restore:
      from: Path
      path: s3://savepoints/savepoint-4fa786-1
    seen:
      checkpoint: true
      job: true
      jobManager: 35f296c8-f578-48f8-a470-e42ce19deddf/0
      start: true
    stable: true
  lifecycleState: STABLE
  observedGeneration: 1
  reconciliationStatus:
    lastReconciledSpec: '{"spec":{"flinkConfiguration":{"execution.checkpointing.interval":"1
      s","state.checkpoints.dir":"s3://checkpoints","state.savepoints.dir":"s3://savepoints"},"flinkVersion":"v1_20","image":"flink","job":{"args":["second"],"initialSavepointPath":"s3://savepoints/savepoint-4fa786-1","jarURI":"local:///count.jar","state":"running","upgradeMode":"savepoint"},"jobManager":{"resource":{"memory":"1g"}},"serviceAccount":"default","taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    lastStableSpec: '{"spec":{"flinkConfiguration":{"execution.checkpointing.interval":"1
      s","state.checkpoints.dir":"s3://checkpoints","state.savepoints.dir":"s3://savepoints"},"flinkVersion":"v1_20","image":"flink","job":{"args":["second"],"initialSavepointPath":"s3://savepoints/savepoint-4fa786-1","jarURI":"local:///count.jar","state":"running","upgradeMode":"savepoint"},"jobManager":{"resource":{"memory":"1g"}},"serviceAccount":"default","taskManager":{"resource":{"memory":"1g"}}},"resource_metadata":{"apiVersion":"flink.apache.org/v1beta1","firstDeployment":true}}'
    reconciliationTimestamp: 1798320748429
    state: DEPLOYED
  taskManager:
    labelSelector: component=taskmanager,app=count-green
    replicas: 1
