# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    api-approved.kubernetes.io: https://github.com/kubeflow/spark-operator/pull/1298
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: kubeflow
  name: sparkconnects.sparkoperator.k8s.io
spec:
  group: sparkoperator.k8s.io
  names:
    categories:
    - stoker
    kind: SparkConnect
    listKind: SparkConnectList
    plural: sparkconnects
    shortNames:
    - sparkconn
    singular: sparkconnect
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .status.server.podName
      name: PodName
      type: string
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'SparkConnect is a Spark Connect server: a driver that stays
          up for its clients, and its executors.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The server to run. A change replaces its pod, except a change
              to server.service or startDeadlineSeconds.
            properties:
              deps:
                description: The dependencies that the server downloads when it starts.
                properties:
                  archives:
                    description: 'Archives to unpack in the working directory. The
                      suffix #name sets the name of an archive''s directory.'
                    items:
                      type: string
                    type: array
                  excludePackages:
                    description: Packages to exclude while resolving packages, as
                      group:artifact.
                    items:
                      type: string
                    type: array
                  files:
                    description: Files for the working directory of the driver and
                      the executors.
                    items:
                      type: string
                    type: array
                  jars:
                    description: Jars for the class path of the driver and the executors.
                    items:
                      type: string
                    type: array
                  packages:
                    description: Maven packages, as group:artifact:version.
                    items:
                      type: string
                    type: array
                  pyFiles:
                    description: Python modules and zip files for the PYTHONPATH.
                    items:
                      type: string
                    type: array
                  repositories:
                    description: Further Maven repositories to look in.
                    items:
                      type: string
                    type: array
                type: object
              dynamicAllocation:
                description: Lets Spark add and remove executors as the load changes.
                properties:
                  enabled:
                    description: Turns dynamic allocation on. The other fields apply
                      only if this is true.
                    type: boolean
                  initialExecutors:
                    description: The initial number of executors.
                    format: int32
                    type: integer
                  maxExecutors:
                    description: The maximum number of executors.
                    format: int32
                    type: integer
                  minExecutors:
                    description: The minimum number of executors.
                    format: int32
                    type: integer
                  shuffleTrackingEnabled:
                    description: Keeps an idle executor while it holds shuffle data
                      that is still needed. The default is true.
                    type: boolean
                  shuffleTrackingTimeout:
                    description: Milliseconds after which an idle executor is removed
                      even if it holds shuffle data.
                    format: int64
                    type: integer
                type: object
              executor:
                description: The executor pods.
                properties:
                  coreLimit:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU limit of each pod.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  coreRequest:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU request of each pod, such as 500m. The default
                      is the value of cores.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  cores:
                    description: The number of cores that Spark uses. The default
                      is 1.
                    format: int32
                    minimum: 1
                    type: integer
                  gpu:
                    description: The GPUs of each pod, under a name such as nvidia.com/gpu.
                      Spark also needs a script that finds them.
                    properties:
                      name:
                        description: The resource's name, such as nvidia.com/gpu.
                        type: string
                      quantity:
                        description: The number of GPUs for each pod.
                        format: int64
                        type: integer
                    required:
                    - name
                    - quantity
                    type: object
                  instances:
                    description: How many executors to run. The default is Spark's,
                      which is 2.
                    format: int32
                    minimum: 0
                    type: integer
                  memory:
                    description: The JVM's heap, such as 512m or 4g. The default is
                      1g.
                    type: string
                  template:
                    description: A pod template to start from.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              generatedServiceAccount:
                description: A stable name for the generated ServiceAccount, and further
                  objects that the job's executors may use.
                properties:
                  executorAccess:
                    description: |-
                      Objects that the job's code adds to its executors beyond the manifest, such as secret/db, configmap/tables or
                      claim/data.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  name:
                    description: |-
                      Gives the ServiceAccount the stable name stoker-job-shared-<name>, for a cloud role to trust. Jobs that choose
                      the same name share it.
                    type: string
                type: object
              hadoopConf:
                additionalProperties:
                  type: string
                description: Hadoop properties. The prefix spark.hadoop. is added
                  to each key that lacks it.
                type: object
              image:
                description: The image of the server and the executors, unless their
                  template names one.
                type: string
              server:
                description: The server's pod and Service.
                properties:
                  coreLimit:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU limit of each pod.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  coreRequest:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU request of each pod, such as 500m. The default
                      is the value of cores.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  cores:
                    description: The number of cores that Spark uses. The default
                      is 1.
                    format: int32
                    minimum: 1
                    type: integer
                  gpu:
                    description: The GPUs of each pod, under a name such as nvidia.com/gpu.
                      Spark also needs a script that finds them.
                    properties:
                      name:
                        description: The resource's name, such as nvidia.com/gpu.
                        type: string
                      quantity:
                        description: The number of GPUs for each pod.
                        format: int64
                        type: integer
                    required:
                    - name
                    - quantity
                    type: object
                  memory:
                    description: The JVM's heap, such as 512m or 4g. The default is
                      1g.
                    type: string
                  service:
                    description: A template for the server's Service. Stoker sets
                      its ports, and adds to its selector.
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      metadata:
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                          finalizers:
                            items:
                              type: string
                            type: array
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                      spec:
                        properties:
                          allocateLoadBalancerNodePorts:
                            type: boolean
                          clusterIP:
                            type: string
                          clusterIPs:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalIPs:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalName:
                            type: string
                          externalTrafficPolicy:
                            type: string
                          healthCheckNodePort:
                            format: int32
                            type: integer
                          internalTrafficPolicy:
                            type: string
                          ipFamilies:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ipFamilyPolicy:
                            type: string
                          loadBalancerClass:
                            type: string
                          loadBalancerIP:
                            type: string
                          loadBalancerSourceRanges:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ports:
                            items:
                              properties:
                                appProtocol:
                                  type: string
                                name:
                                  type: string
                                nodePort:
                                  format: int32
                                  type: integer
                                port:
                                  format: int32
                                  type: integer
                                protocol:
                                  default: TCP
                                  type: string
                                targetPort:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - port
                            - protocol
                            x-kubernetes-list-type: map
                          publishNotReadyAddresses:
                            type: boolean
                          selector:
                            additionalProperties:
                              type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          sessionAffinity:
                            type: string
                          sessionAffinityConfig:
                            properties:
                              clientIP:
                                properties:
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                            type: object
                          trafficDistribution:
                            type: string
                          type:
                            type: string
                        type: object
                      status:
                        properties:
                          conditions:
                            items:
                              properties:
                                lastTransitionTime:
                                  format: date-time
                                  type: string
                                message:
                                  maxLength: 32768
                                  type: string
                                observedGeneration:
                                  format: int64
                                  minimum: 0
                                  type: integer
                                reason:
                                  maxLength: 1024
                                  minLength: 1
                                  pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                                  type: string
                                status:
                                  enum:
                                  - "True"
                                  - "False"
                                  - Unknown
                                  type: string
                                type:
                                  maxLength: 316
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                                  type: string
                              required:
                              - lastTransitionTime
                              - message
                              - reason
                              - status
                              - type
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - type
                            x-kubernetes-list-type: map
                          loadBalancer:
                            properties:
                              ingress:
                                items:
                                  properties:
                                    hostname:
                                      type: string
                                    ip:
                                      type: string
                                    ipMode:
                                      type: string
                                    ports:
                                      items:
                                        properties:
                                          error:
                                            maxLength: 316
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                                            type: string
                                          port:
                                            format: int32
                                            type: integer
                                          protocol:
                                            type: string
                                        required:
                                        - error
                                        - port
                                        - protocol
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                    type: object
                  template:
                    description: A pod template to start from.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations for the ServiceAccount that Stoker generates if the server names none, for example to attach a cloud
                  role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. A typed field overrides the equivalent
                  property.
                type: object
              sparkVersion:
                description: The version of Spark in the image, such as 4.1.2.
                type: string
              startDeadlineSeconds:
                description: Replaces the server's pod if Spark has not started within
                  this many seconds.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
            type: object
          status:
            description: The observed state of the server.
            properties:
              attempts:
                description: The ten newest attempts, oldest first.
                items:
                  properties:
                    adopted:
                      description: True if the previous operator started the attempt
                        and Stoker took it over.
                      type: boolean
                    applicationID:
                      description: Spark's application ID, if the previous operator,
                        a submitter or the job's API chose one.
                      type: string
                    diagnosis:
                      description: What has gone wrong and how to fix it, for an attempt
                        whose process or job has failed.
                      properties:
                        cause:
                          description: The cause, as a stable CamelCase word.
                          type: string
                        exception:
                          description: The class of the exception that ended the job,
                            and Spark's error class.
                          type: string
                        exhausted:
                          description: The memory of a Spark job that ran out, such
                            as ExecutorHeap, if more of that memory can help.
                          type: string
                        remedy:
                          description: What to do about it.
                          type: string
                        summary:
                          description: What has happened.
                          type: string
                        uncertain:
                          description: True if the evidence does not show the cause.
                          type: boolean
                      type: object
                    driverPod:
                      description: The name of the driver pod.
                      type: string
                    driverUID:
                      description: The UID of the driver pod, once it exists.
                      type: string
                    endTime:
                      description: When the attempt ended.
                      format: date-time
                      type: string
                    exitCode:
                      description: The exit code of the driver's Spark container,
                        or of the init container that kept it from starting.
                      format: int32
                      type: integer
                    logSecret:
                      description: The Secret that holds the end of the failed driver's
                        log under the key log, until cleanup.
                      type: string
                    message:
                      description: A human-readable explanation of the outcome.
                      type: string
                    number:
                      description: The attempt's number. Numbers start at 1 and are
                        never reused for the same resource.
                      format: int32
                      type: integer
                    outcome:
                      description: Succeeded, Failed, NotSubmitted, Replaced or Suspended.
                        Empty until the attempt ends.
                      type: string
                    reason:
                      description: The cause of the outcome, as a stable CamelCase
                        word.
                      type: string
                    runningTime:
                      description: When Spark was first seen running.
                      format: date-time
                      type: string
                    sizes:
                      description: The sizes of the attempt's pods and where each
                        comes from, under failurePolicy.onOutOfMemory.
                      items:
                        properties:
                          from:
                            description: The attempt that ran out of memory, or the
                              name of the run that succeeded with this size.
                            type: string
                          name:
                            description: DriverHeap, DriverOverhead, ExecutorHeap,
                              ExecutorOverhead, ExecutorPython or ExecutorTasks.
                            type: string
                          source:
                            description: Spec, EarlierAttempt or EarlierRun.
                            type: string
                          value:
                            description: An amount of memory such as 768Mi, or the
                              number of tasks that an executor runs at once.
                            type: string
                        required:
                        - name
                        - source
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    stage:
                      description: The readiness of the driver and the executors,
                        for an API that reports it.
                      type: string
                    stageTime:
                      description: When the attempt entered its current stage.
                      format: date-time
                      type: string
                    startTime:
                      description: When the attempt started.
                      format: date-time
                      type: string
                    startup:
                      description: When the attempt passed each step of its start.
                      properties:
                        executorsReady:
                          description: When as many executors were running as a Spark
                            job starts with.
                          format: date-time
                          type: string
                        firstTask:
                          description: When all tasks of a Flink job were seen to
                            run. For a Spark job, only the driver and the history
                            know this.
                          format: date-time
                          type: string
                        imagePulled:
                          description: When its container started, after the image
                            was pulled and the init containers had run.
                          format: date-time
                          type: string
                        jvmStarted:
                          description: When the driver asked for its first executor,
                            or the JobManager became ready.
                          format: date-time
                          type: string
                        podCreated:
                          description: When the pod of the driver or the JobManager
                            was created.
                          format: date-time
                          type: string
                        scheduled:
                          description: When that pod got a node.
                          format: date-time
                          type: string
                      type: object
                    stoppingTime:
                      description: When Stoker first saw the driver pod being deleted
                        before Spark had ended.
                      format: date-time
                      type: string
                    submissionID:
                      description: The previous operator's ID for the attempt, or
                        the ID on a driver pod that Stoker adopted after a restore.
                      type: string
                    waitReason:
                      description: What the attempt was waiting for when a deadline
                        or a rollback ended it, as a stable CamelCase word.
                      type: string
                  required:
                  - number
                  - startTime
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: |-
                  Ready, Reconciling and Stalled follow the kstatus conventions. Complete, Failed and Finished appear when the job
                  ends. SpecWarnings reports fields with no effect or a surprising one. PermissionsMissing reports what the
                  driver's ServiceAccount lacks. ExecutorsDegraded reports executors that cannot start or keep failing. EditPending
                  reports an edit that waits for the next attempt. AdoptionWarnings reports how a job taken over from the previous
                  operator behaves differently.
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              executorCounts:
                description: The number of executors of the newest attempt in each
                  state.
                properties:
                  completed:
                    description: The number of executors that ended with no sign of
                      failure.
                    format: int32
                    type: integer
                  failed:
                    description: The number of executors that failed.
                    format: int32
                    type: integer
                  lastFailure:
                    description: Why the most recent executor failed.
                    type: string
                  lastFailureDiagnosis:
                    description: The cause and the remedy of the most recent failure,
                      if Stoker knows them.
                    properties:
                      cause:
                        description: The cause, as a stable CamelCase word.
                        type: string
                      exception:
                        description: The class of the exception that ended the job,
                          and Spark's error class.
                        type: string
                      exhausted:
                        description: The memory of a Spark job that ran out, such
                          as ExecutorHeap, if more of that memory can help.
                        type: string
                      remedy:
                        description: What to do about it.
                        type: string
                      summary:
                        description: What has happened.
                        type: string
                      uncertain:
                        description: True if the evidence does not show the cause.
                        type: boolean
                    type: object
                  lastFailureTime:
                    description: When Stoker observed the most recent failure.
                    format: date-time
                    type: string
                  pending:
                    description: The number of executors that have not started.
                    format: int32
                    type: integer
                  recentFailures:
                    description: The number of failures in the latest series. A gap
                      of ten minutes starts a new series.
                    format: int32
                    type: integer
                  running:
                    description: The number of running executors.
                    format: int32
                    type: integer
                type: object
              executorState:
                additionalProperties:
                  type: string
                description: 'The state of each executor, by pod name: all active
                  executors, and the newest that have ended.'
                type: object
              executors:
                additionalProperties:
                  format: int32
                  type: integer
                description: How many executors are pending and running, and how many
                  have succeeded and failed.
                type: object
              lastUpdateTime:
                description: When a condition last changed.
                format: date-time
                type: string
              lifecycle:
                description: Stoker's own record of the job's progress.
                properties:
                  activeSince:
                    description: When the first attempt since the last edit or suspension
                      started. activeDeadlineSeconds counts from here.
                    format: date-time
                    type: string
                  cleanedAttempt:
                    description: The saved logs of all attempts up to this number
                      are deleted, in addition to the objects of clearedAttempt.
                    format: int32
                    type: integer
                  cleanupTime:
                    description: When the objects of the finished job are deleted.
                      Unset means never.
                    format: date-time
                    type: string
                  clearedAttempt:
                    description: The pods and other objects of all attempts up to
                      this number are deleted. Saved logs are kept; see cleanedAttempt.
                    format: int32
                    type: integer
                  coreFingerprint:
                    description: |-
                      The spec's hash without the fields for executor placement. It is set while an edit of only those fields does not
                      rerun the job.
                    type: string
                  disruptions:
                    description: The number of evictions, preemptions and lost nodes
                      since the last edit that used no retry.
                    format: int32
                    type: integer
                  emptyObjects:
                    description: 'A hash of the spec''s empty objects that have a
                      meaning, such as webPki: {}. A change counts as an edit.'
                    type: string
                  executions:
                    description: The number of attempts since the last edit that got
                      a driver pod.
                    format: int32
                    type: integer
                  failures:
                    description: The number of failures since the last edit that used
                      up a retry.
                    format: int32
                    type: integer
                  fingerprint:
                    description: A hash of the spec that is in effect. A spec with
                      a different hash counts as an edit.
                    type: string
                  finishTime:
                    description: When the job ended with no retry to follow.
                    format: date-time
                    type: string
                  memoryGrowth:
                    description: How the job's memory has grown under failurePolicy.onOutOfMemory.
                    properties:
                      ended:
                        description: True once a larger pod has not fitted the cluster,
                          so that no pod grows again.
                        type: boolean
                      exhausted:
                        description: The memory that ran out last.
                        type: string
                      fingerprint:
                        description: A hash of the spec's images and sizes. An edit
                          of those discards this record.
                        type: string
                      message:
                        description: A human-readable explanation of the last change.
                        type: string
                      previousSizes:
                        description: The same before the last growth. The job returns
                          to these sizes if the larger pod does not fit.
                        items:
                          properties:
                            from:
                              description: The attempt that ran out of memory, or
                                the name of the run that succeeded with this size.
                              type: string
                            name:
                              description: DriverHeap, DriverOverhead, ExecutorHeap,
                                ExecutorOverhead, ExecutorPython or ExecutorTasks.
                              type: string
                            source:
                              description: Spec, EarlierAttempt or EarlierRun.
                              type: string
                            value:
                              description: An amount of memory such as 768Mi, or the
                                number of tasks that an executor runs at once.
                              type: string
                          required:
                          - name
                          - source
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      sizes:
                        description: The sizes of the next attempt that differ from
                          the spec.
                        items:
                          properties:
                            from:
                              description: The attempt that ran out of memory, or
                                the name of the run that succeeded with this size.
                              type: string
                            name:
                              description: DriverHeap, DriverOverhead, ExecutorHeap,
                                ExecutorOverhead, ExecutorPython or ExecutorTasks.
                              type: string
                            source:
                              description: Spec, EarlierAttempt or EarlierRun.
                              type: string
                            value:
                              description: An amount of memory such as 768Mi, or the
                                number of tasks that an executor runs at once.
                              type: string
                          required:
                          - name
                          - source
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - fingerprint
                    type: object
                  message:
                    description: A human-readable explanation of the reason.
                    type: string
                  nextAttemptTime:
                    description: When the next attempt is due.
                    format: date-time
                    type: string
                  phase:
                    description: The job's current phase.
                    type: string
                  queueFingerprint:
                    description: The spec's hash without the fields that Kueue changes
                      when it admits or evicts the job.
                    type: string
                  reason:
                    description: Why the resource is in this phase, or what it waits
                      for, as a stable CamelCase word.
                    type: string
                  refusedEdit:
                    description: The hash of an invalid edit that the running job
                      has ignored.
                    type: string
                  restartCounts:
                    description: The counters for a job that has several restart limits.
                    properties:
                      failures:
                        description: The number of restarts after consecutive failures.
                        format: int64
                        type: integer
                      notSubmitted:
                        description: The number of restarts after consecutive attempts
                          that got no driver pod.
                        format: int64
                        type: integer
                      restarts:
                        description: The number of restarts for any cause.
                        format: int64
                        type: integer
                    type: object
                  streak:
                    description: The number of consecutive failures since the last
                      healthy run. The backoff grows with this number.
                    format: int32
                    type: integer
                  submissionFailures:
                    description: The number of consecutive attempts whose objects
                      the cluster rejected.
                    format: int32
                    type: integer
                  submissions:
                    description: The number of attempts started since the last edit.
                    format: int32
                    type: integer
                  workloadAttempt:
                    description: |-
                      The attempt for which the job's current Kueue Workload was created. The Workload is kept when Kueue evicts the
                      job.
                    format: int32
                    type: integer
                required:
                - phase
                type: object
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
              server:
                description: Where to find the server.
                properties:
                  podIp:
                    description: The IP address of the server's pod.
                    type: string
                  podName:
                    description: The name of the server's pod.
                    type: string
                  serviceName:
                    description: The name of the server's Service.
                    type: string
                type: object
              startTime:
                description: When the first attempt since the last edit began.
                format: date-time
                type: string
              state:
                description: |-
                  Provisioning until a pod runs; then Ready if it accepts connections, or else NotReady; Failed while the spec is
                  invalid.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
