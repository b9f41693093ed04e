# A running job, as 0.1.0 stores it.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  creationTimestamp: "2026-12-25T08:31:01Z"
  generation: 1
  name: tally
  namespace: default
  resourceVersion: "783"
  uid: 9fe78d7f-e6dc-456a-96a9-7e14342da65c
spec:
  arguments:
  - "100000"
  driver:
    coreRequest: 100m
    env:
    - name: NODE
      valueFrom:
        fieldRef:
          fieldPath: spec.nodeName
    - name: LIMIT
      valueFrom:
        resourceFieldRef:
          resource: limits.memory
    memory: 512m
    ports:
    - containerPort: 5005
      name: debug
      protocol: TCP
    securityContext:
      allowPrivilegeEscalation: false
    serviceAccount: stoker-spark
    sidecars:
    - command:
      - tini
      - --
      - sleep
      - infinity
      image: sandbox.invalid/spark:3.5.5
      name: idle
      ports:
      - containerPort: 9000
        protocol: TCP
      resources:
        requests:
          cpu: "0.01"
    volumeMounts:
    - mountPath: /cache
      name: cache
  executor:
    coreRequest: 100m
    memory: 512m
    template:
      metadata:
        labels:
          a: b
      spec:
        containers:
        - name: main
          resources:
            limits:
              ephemeral-storage: 1024Mi
  image: sandbox.invalid/spark:3.5.5
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  mode: cluster
  restartPolicy:
    onFailureRetries: 0
    type: OnFailure
  sparkConf:
    spark.tally.empty: ""
    spark.tally.note: größe <&>
  sparkVersion: 3.5.5
  timeToLiveSeconds: 600
  type: Python
  volumes:
  - emptyDir:
      sizeLimit: 0.5Gi
    name: cache
status:
  applicationState:
    state: RUNNING
  attempts:
  - driverPod: tally-driver
    driverUID: 66bf5e7e-d58d-4a7c-ae07-09bc33aad0e5
    number: 1
    runningTime: "2026-12-25T08:31:03Z"
    startTime: "2026-12-25T08:31:01Z"
  conditions:
  - lastTransitionTime: "2026-12-25T08:31:03Z"
    message: the driver is running
    observedGeneration: 1
    reason: DriverRunning
    status: "True"
    type: Ready
  driverInfo:
    podName: tally-driver
    webUIAddress: 10.96.224.52:4040
    webUIPort: 4040
    webUIServiceName: tally-ui-svc
  executionAttempts: 1
  executorState:
    pythonpi-27a8faa2ac5348c7-exec-1: RUNNING
  lastSubmissionAttemptTime: "2026-12-25T08:31:01Z"
  lifecycle:
    executions: 1
    fingerprint: v1:f3f6b6a90cd11caa1951d56f0501166f
    message: the driver is running
    phase: Running
    reason: DriverRunning
    submissions: 1
  observedGeneration: 1
  sparkApplicationId: spark-0d7973e9370a59708013bf4ec1f65327
  submissionAttempts: 1
  submissionID: 0d7973e9-370a-5970-8013-bf4ec1f65327
