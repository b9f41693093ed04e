# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: flink
  name: flinkdeployments.flink.apache.org
spec:
  group: flink.apache.org
  names:
    categories:
    - stoker
    kind: FlinkDeployment
    listKind: FlinkDeploymentList
    plural: flinkdeployments
    shortNames:
    - flinkdep
    singular: flinkdeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.jobStatus.state
      name: Job Status
      type: string
    - jsonPath: .status.lifecycleState
      name: Lifecycle State
      type: string
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: FlinkDeployment is a Flink cluster that runs one job, or a session
          cluster that FlinkSessionJobs run on.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to run. Most changes cause an upgrade, and job.upgradeMode
              says which state the upgrade keeps.
            properties:
              activeDeadlineSeconds:
                description: Stops the job as an upgrade would, and fails it, this
                  many seconds after the last edit or suspension.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 3600
                  rule: self > 0
              cleanup:
                description: How long the JobManager and its logs are kept after the
                  job ends. This resource and the job's state stay.
                properties:
                  afterFailed:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      How long to keep the objects after a failure, with or without a driver: a duration such as 10m, 1d or 15d2h, 0 to
                      delete them at once, or never.
                    maxLength: 64
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: write whole numbers of d, h, m, s and ms in that order,
                        such as 10m or 15d2h; or 0; or never
                      rule: 'type(self) == int ? self == 0 : self != '''' && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
                  afterSucceeded:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      How long to keep the objects after success: a duration such as 10m, 1d or 15d2h, 0 to delete them at once, or
                      never.
                    maxLength: 64
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: write whole numbers of d, h, m, s and ms in that order,
                        such as 10m or 15d2h; or 0; or never
                      rule: 'type(self) == int ? self == 0 : self != '''' && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
                type: object
              flinkConfiguration:
                description: Flink's options, with dotted or nested keys. A typed
                  field overrides the equivalent option, and null means unset.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              flinkVersion:
                description: The version of Flink in the image, such as v1_20 or v2_1.
                type: string
              image:
                description: The image of the JobManager and the TaskManagers.
                type: string
              imagePullPolicy:
                description: Always, IfNotPresent or Never. The default is IfNotPresent.
                type: string
              ingress:
                description: An Ingress for the REST API and the web UI.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: The Ingress's annotations.
                    type: object
                  className:
                    description: The Ingress's class.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: The Ingress's labels.
                    type: object
                  template:
                    description: The host and the path, in which {{name}} and {{namespace}}
                      are filled in. Either may be left out.
                    type: string
                  tls:
                    description: The Ingress's TLS settings.
                    items:
                      properties:
                        hosts:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        secretName:
                          type: string
                      type: object
                    type: array
                type: object
              job:
                description: The job to run. Leave it out for a session cluster.
                properties:
                  allowNonRestoredState:
                    description: Lets the job start from a snapshot that has state
                      for operators which the job no longer has.
                    type: boolean
                  args:
                    description: The job's arguments, passed on unchanged.
                    items:
                      type: string
                    type: array
                  autoscalerResetNonce:
                    description: Changing this value erases the autoscaler's samples
                      and decisions.
                    format: int64
                    type: integer
                  checkpointTriggerNonce:
                    description: Changing this value takes one checkpoint.
                    format: int64
                    type: integer
                  entryClass:
                    description: The class whose main method starts the job. The default
                      is the jar's main class.
                    type: string
                  initialSavepointPath:
                    description: The savepoint that the job first starts from.
                    type: string
                  jarURI:
                    description: The job's jar, such as local:///opt/flink/usrlib/job.jar.
                    type: string
                  parallelism:
                    description: The job's default parallelism.
                    format: int32
                    type: integer
                  savepointRedeployNonce:
                    description: Changing this value discards the job's state, and
                      starts the job from initialSavepointPath.
                    format: int64
                    type: integer
                  savepointTriggerNonce:
                    description: Changing this value takes one savepoint.
                    format: int64
                    type: integer
                  state:
                    description: 'The desired state of the job: running (the default)
                      or suspended.'
                    type: string
                  upgradeMode:
                    description: |-
                      Which state an upgrade keeps: stateless (the default) keeps none, savepoint takes a new savepoint, and last-state
                      uses the newest checkpoint.
                    type: string
                type: object
              jobManager:
                description: The JobManager's pods.
                properties:
                  podTemplate:
                    description: |-
                      A pod template that is merged over spec.podTemplate. Lists merge by position, unless
                      kubernetes.operator.pod-template.merge-arrays-by-name is true.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: The number of pods. More than one JobManager needs
                      HA. For TaskManagers, this overrides the job's parallelism.
                    format: int32
                    type: integer
                  resource:
                    description: The size of each pod, in the older form. It is ignored
                      if resources is set.
                    properties:
                      cpu:
                        description: The number of cores, such as 0.5.
                        type: number
                      ephemeralStorage:
                        description: Scratch space, as a Kubernetes quantity.
                        type: string
                      memory:
                        description: The memory of the whole process. 2048m, 2g and
                          2Gi are the same.
                        type: string
                    type: object
                  resources:
                    description: The size of each pod. Flink's process gets the requested
                      memory.
                    properties:
                      claims:
                        description: The pod's resource claims that Flink's container
                          uses.
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      limits:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: The container's limits, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: The container's requests, by resource name.
                        type: object
                    type: object
                type: object
              logConfiguration:
                additionalProperties:
                  type: string
                description: The text of log4j-console.properties, of logback-console.xml
                  or of both, in place of the default.
                type: object
              mode:
                description: In native mode, the default, the JobManager creates its
                  TaskManagers. In standalone mode they are a Deployment.
                type: string
              podTemplate:
                description: The pod template for the JobManager and the TaskManagers.
                  Flink runs in the container flink-main-container.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              restartNonce:
                description: Changing this value restarts the cluster, as an upgrade
                  does.
                format: int64
                type: integer
              serviceAccount:
                description: |-
                  The ServiceAccount of the pods. If unset, Stoker generates one that may manage only this cluster's TaskManagers
                  and HA data.
                type: string
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations for the generated ServiceAccount, for example to attach a cloud role. An administrator decides which
                  are allowed.
                type: object
              startDeadlineSeconds:
                description: Fails a job that is not running this many seconds after
                  it was started. The job's state is kept.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              taskManager:
                description: The TaskManagers' pods.
                properties:
                  podTemplate:
                    description: |-
                      A pod template that is merged over spec.podTemplate. Lists merge by position, unless
                      kubernetes.operator.pod-template.merge-arrays-by-name is true.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: The number of pods. More than one JobManager needs
                      HA. For TaskManagers, this overrides the job's parallelism.
                    format: int32
                    type: integer
                  resource:
                    description: The size of each pod, in the older form. It is ignored
                      if resources is set.
                    properties:
                      cpu:
                        description: The number of cores, such as 0.5.
                        type: number
                      ephemeralStorage:
                        description: Scratch space, as a Kubernetes quantity.
                        type: string
                      memory:
                        description: The memory of the whole process. 2048m, 2g and
                          2Gi are the same.
                        type: string
                    type: object
                  resources:
                    description: The size of each pod. Flink's process gets the requested
                      memory.
                    properties:
                      claims:
                        description: The pod's resource claims that Flink's container
                          uses.
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      limits:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: The container's limits, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: The container's requests, by resource name.
                        type: object
                    type: object
                type: object
            type: object
          status:
            description: The observed state of the cluster and its job.
            properties:
              attempts:
                description: The ten newest attempts, oldest first. Each start of
                  the job is an attempt.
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
              autoscaler:
                description: The autoscaler's decisions, while it is enabled.
                properties:
                  awaitsRestart:
                    description: True if the job has to restart to apply the overrides
                      or the memory.
                    type: boolean
                  decisions:
                    description: The newest decisions, oldest first.
                    items:
                      properties:
                        changes:
                          description: The changed vertices, limited to the twenty
                            that change most.
                          items:
                            properties:
                              capacity:
                                description: The records per second that the vertex
                                  could process if it were never idle. Unset if it
                                  had no input.
                                type: number
                              from:
                                description: The parallelism before the change.
                                format: int32
                                type: integer
                              id:
                                description: The vertex's ID in Flink.
                                type: string
                              name:
                                description: The beginning of the vertex's name.
                                type: string
                              needed:
                                description: The capacity that the vertex needs for
                                  its input and its share of the backlog, at the target
                                  utilization.
                                type: number
                              to:
                                description: The parallelism after the change.
                                format: int32
                                type: integer
                            required:
                            - from
                            - id
                            - to
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        message:
                          description: A human-readable explanation of the decision.
                          type: string
                        method:
                          description: InPlace, Restart, or Advice if the decision
                            was not applied.
                          type: string
                        restartSeconds:
                          description: How long it took until the job ran with the
                            new parallelism.
                          format: int32
                          type: integer
                        time:
                          description: When the decision was made.
                          format: date-time
                          type: string
                      required:
                      - method
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  memory:
                    description: The memory of each TaskManager under job.autoscaler.memory.tuning.enabled.
                      It overrides the memory in the spec.
                    properties:
                      fingerprint:
                        description: The hash of the spec that was tuned. An attempt
                          with another spec has the memory of that spec.
                        type: string
                      heapMiB:
                        description: The JVM's heap, for both the framework and the
                          tasks.
                        format: int64
                        type: integer
                      jvmOverheadMiB:
                        description: The JVM's overhead, which is never tuned.
                        format: int64
                        type: integer
                      managedMiB:
                        description: Flink's managed memory.
                        format: int64
                        type: integer
                      metaspaceMiB:
                        description: The JVM's metaspace.
                        format: int64
                        type: integer
                      networkMiB:
                        description: The network buffers.
                        format: int64
                        type: integer
                      offHeapMiB:
                        description: The off-heap memory of the framework and the
                          tasks, which is never tuned.
                        format: int64
                        type: integer
                    required:
                    - fingerprint
                    - heapMiB
                    - jvmOverheadMiB
                    - managedMiB
                    - metaspaceMiB
                    - networkMiB
                    - offHeapMiB
                    type: object
                  memoryFailedFor:
                    description: The hash of a spec under which tuned TaskManagers
                      ran out of memory. That spec is not tuned again.
                    type: string
                  message:
                    description: A human-readable explanation of the reason.
                    type: string
                  overrides:
                    additionalProperties:
                      format: int32
                      type: integer
                    description: The parallelism of each vertex, by vertex ID. It
                      overrides the parallelism in the spec.
                    type: object
                  reason:
                    description: What the autoscaler does or waits for, as a stable
                      CamelCase word.
                    type: string
                  resetNonce:
                    description: The last handled value of autoscalerResetNonce.
                    format: int64
                    type: integer
                type: object
              clusterInfo:
                additionalProperties:
                  type: string
                description: |-
                  The version and the revision that the JobManager reports, the cluster's total CPU and memory, and the job's state
                  size.
                type: object
              conditions:
                description: |-
                  Running says whether the job runs. Ready, Reconciling and Stalled follow the kstatus conventions. Complete,
                  Failed and Finished appear when the job ends. SpecWarnings, PermissionsMissing and HighAvailabilityOff appear
                  while they apply.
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
              error:
                description: The current error, as JSON text with a type and a message.
                  Empty if there is none.
                type: string
              jobManagerDeploymentStatus:
                description: 'The state of the JobManager: MISSING, DEPLOYING, DEPLOYED_NOT_READY,
                  READY or ERROR.'
                type: string
              jobStatus:
                description: The job, as Flink last reported it.
                properties:
                  checkpointInfo:
                    description: The newest checkpoint that was triggered on request.
                      The FlinkStateSnapshot resources list all of these.
                    properties:
                      formatType:
                        description: The requested snapshot format.
                        type: string
                      lastCheckpoint:
                        description: The newest triggered checkpoint.
                        properties:
                          formatType:
                            description: The snapshot's format.
                            type: string
                          timeStamp:
                            description: When the snapshot was taken, in milliseconds
                              since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that triggered the snapshot.
                            format: int64
                            type: integer
                          triggerType:
                            description: 'Why the snapshot was taken: MANUAL, PERIODIC
                              or UPGRADE.'
                            type: string
                        type: object
                      lastPeriodicCheckpointTimestamp:
                        description: When the last periodic checkpoint was triggered,
                          in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerId:
                        description: The ID of the request that is in progress.
                        type: string
                      triggerTimestamp:
                        description: When the request was made, in milliseconds since
                          1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: 'Why the snapshot was requested: MANUAL, PERIODIC
                          or UPGRADE.'
                        type: string
                    type: object
                  jobId:
                    description: The job's ID in Flink.
                    type: string
                  jobName:
                    description: The job's name in Flink.
                    type: string
                  savepointInfo:
                    description: The job's newest savepoint. The FlinkStateSnapshot
                      resources list all savepoints.
                    properties:
                      formatType:
                        description: The requested snapshot format.
                        type: string
                      lastPeriodicSavepointTimestamp:
                        description: When the last periodic savepoint was triggered,
                          in milliseconds since 1970.
                        format: int64
                        type: integer
                      lastSavepoint:
                        description: The newest savepoint.
                        properties:
                          formatType:
                            description: The snapshot's format.
                            type: string
                          location:
                            description: The savepoint's path.
                            type: string
                          timeStamp:
                            description: When the snapshot was taken, in milliseconds
                              since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that triggered the snapshot.
                            format: int64
                            type: integer
                          triggerType:
                            description: 'Why the snapshot was taken: MANUAL, PERIODIC
                              or UPGRADE.'
                            type: string
                        type: object
                      savepointHistory:
                        description: The savepoints that a previous operator took
                          without FlinkStateSnapshot resources.
                        items:
                          properties:
                            formatType:
                              description: The snapshot's format.
                              type: string
                            location:
                              description: The savepoint's path.
                              type: string
                            timeStamp:
                              description: When the snapshot was taken, in milliseconds
                                since 1970.
                              format: int64
                              type: integer
                            triggerNonce:
                              description: The nonce that triggered the snapshot.
                              format: int64
                              type: integer
                            triggerType:
                              description: 'Why the snapshot was taken: MANUAL, PERIODIC
                                or UPGRADE.'
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      triggerId:
                        description: The ID of the request that is in progress.
                        type: string
                      triggerTimestamp:
                        description: When the request was made, in milliseconds since
                          1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: 'Why the snapshot was requested: MANUAL, PERIODIC
                          or UPGRADE.'
                        type: string
                    type: object
                  startTime:
                    description: When the job started, in milliseconds since 1970.
                    type: string
                  state:
                    description: The job's state in Flink. RUNNING means that all
                      tasks run, and RECONCILING that the state is not known.
                    type: string
                  updateTime:
                    description: When Stoker last saw the job's state change, in milliseconds
                      since 1970.
                    type: string
                  upgradeSavepointPath:
                    description: The savepoint or checkpoint that the job started
                      from or, once it has stopped, will next start from.
                    type: string
                type: object
              lifecycle:
                description: Stoker's own record of the job's progress, and of where
                  its state is stored.
                properties:
                  activeSince:
                    description: When the first attempt since the last edit or suspension
                      started.
                    format: date-time
                    type: string
                  adopted:
                    description: True if the previous operator started the newest
                      attempt and Stoker took it over.
                    type: boolean
                  cause:
                    description: Why the job is being stopped, or was last stopped.
                    type: string
                  checkpoint:
                    description: |-
                      The newest checkpoint or savepoint that the job has reported. While the job runs, this field is renewed once a
                      minute, so Flink may have deleted that checkpoint. Do not restore from it.
                    properties:
                      id:
                        description: The checkpoint's number.
                        format: int64
                        type: integer
                      path:
                        description: The checkpoint's path. Empty if the checkpoint
                          is kept in the JobManager's memory, or has been discarded.
                        type: string
                      time:
                        description: When Stoker recorded the checkpoint.
                        format: date-time
                        type: string
                    required:
                    - time
                    type: object
                  cleanupTime:
                    description: When the cluster of the finished job is deleted.
                      Unset means never, or that it has been deleted.
                    format: date-time
                    type: string
                  defaultHADenied:
                    description: Why the newest attempt did not get HA by default
                      although its spec qualified.
                    type: string
                  disruption:
                    description: The most recent loss of a JobManager.
                    properties:
                      jobManager:
                        description: The JobManager process that was lost.
                        type: string
                      message:
                        description: A human-readable explanation of the reason.
                        type: string
                      reason:
                        description: Evicted, Preempted, NodeLost, Deleted, OutOfMemory
                          or JobManagerLost.
                        type: string
                      time:
                        description: When Stoker observed the loss.
                        format: date-time
                        type: string
                    required:
                    - reason
                    - time
                    type: object
                  earlierState:
                    description: Where a deleted job of the same name left its state,
                      if this job started without that state.
                    properties:
                      checkpointDirectory:
                        description: |-
                          The job's own checkpoint directory, set when the exact path is not known. The newest state is the highest chk-N
                          in this directory that has a _metadata file.
                        type: string
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why the newest state is not known, if from is
                          Unknown.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other version can read it.
                        type: string
                      from:
                        description: |-
                          Empty for no state, Path for a savepoint or checkpoint, HA for the HA data, or Unknown if a user has to choose
                          the state.
                        type: string
                      initial:
                        description: True if path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: |-
                          The path of the savepoint or checkpoint. If from is HA, it is the checkpoint that the HA data names, or empty if
                          that is not known. If from is Unknown, it is the state that the job last started from, which is the newest only
                          if the job has written none since.
                        type: string
                      pathIsNewest:
                        description: True if path is known to be the newest state
                          although from is Unknown. A user only has to confirm it.
                        type: boolean
                      savepointPrefix:
                        description: |-
                          The start of the path of a savepoint that the job was being stopped with, and that Flink never reported. A
                          complete savepoint with this prefix that is newer than the newest checkpoint is the newest state.
                        type: string
                    type: object
                  fingerprint:
                    description: A hash of the last reconciled spec. A spec with a
                      different hash causes an upgrade.
                    type: string
                  finishTime:
                    description: When the job ended. It is set only if nothing but
                      an edit will start the job again.
                    format: date-time
                    type: string
                  haClusterId:
                    description: The cluster ID of the HA data in ZooKeeper. If this
                      is empty, the ID is derived from the attempt.
                    type: string
                  highAvailability:
                    description: 'Where the newest attempt''s cluster keeps its high
                      availability (HA) data: Kubernetes, Other, or empty without
                      HA.'
                    type: string
                  inheritedConfiguration:
                    additionalProperties:
                      type: string
                    description: |-
                      The options for state and HA that a cluster had from the previous operator's defaults when Stoker took it over.
                      They apply to later starts too, unless the spec or Stoker's defaults set them.
                    type: object
                  lastException:
                    description: The newest exception that made the job restart or
                      fail.
                    properties:
                      diagnosis:
                        description: What has gone wrong, and how to fix it.
                        properties:
                          cause:
                            description: The cause, as a stable CamelCase word.
                            type: string
                          exception:
                            description: The class of the exception that ended the
                              job, and Spark's error class.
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
                      message:
                        description: The class of the exception's root cause, followed
                          by its explanation if Stoker has one.
                        type: string
                      restarts:
                        description: How often the job had restarted under its JobManager
                          by then.
                        format: int64
                        type: integer
                      timestamp:
                        description: When Flink recorded the exception, in milliseconds
                          since 1970.
                        format: int64
                        type: integer
                    required:
                    - timestamp
                    type: object
                  message:
                    description: A human-readable explanation of the reason.
                    type: string
                  nextTryTime:
                    description: When the next retry is due.
                    format: date-time
                    type: string
                  nonces:
                    description: The last value of each nonce that Stoker has handled.
                    properties:
                      checkpoint:
                        description: The last handled value of checkpointTriggerNonce.
                        format: int64
                        type: integer
                      redeploy:
                        description: The last handled value of savepointRedeployNonce.
                        format: int64
                        type: integer
                      restart:
                        description: The last handled value of restartNonce.
                        format: int64
                        type: integer
                      savepoint:
                        description: The last handled value of savepointTriggerNonce.
                        format: int64
                        type: integer
                    type: object
                  owedSnapshots:
                    description: The FlinkStateSnapshot resources that Stoker has
                      yet to create.
                    items:
                      properties:
                        checkpoint:
                          description: True for a checkpoint, and false for a savepoint.
                          type: boolean
                        name:
                          description: The name of the FlinkStateSnapshot.
                          type: string
                        path:
                          description: The savepoint's path, if it has already been
                            taken.
                          type: string
                        trigger:
                          description: 'Why the snapshot is taken: MANUAL, PERIODIC
                            or UPGRADE.'
                          type: string
                      required:
                      - name
                      - trigger
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  phase:
                    description: Launching, Deployed, Stopping, Clearing or Stopped.
                      Empty until the resource has had a valid spec.
                    type: string
                  predecessor:
                    description: |-
                      The ID of a session job that a deleted resource of the same name left running. Stoker cancels that job before it
                      submits a new one.
                    type: string
                  pullTime:
                    description: When Stoker began to pull the images of a new spec.
                      It is set for as long as the pods that pull them may exist.
                    format: date-time
                    type: string
                  reason:
                    description: Why the resource is in this phase, or what it waits
                      for, as a stable CamelCase word.
                    type: string
                  restore:
                    description: The state that the job started from or, once it has
                      stopped, will next start from.
                    properties:
                      checkpointDirectory:
                        description: |-
                          The job's own checkpoint directory, set when the exact path is not known. The newest state is the highest chk-N
                          in this directory that has a _metadata file.
                        type: string
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why the newest state is not known, if from is
                          Unknown.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other version can read it.
                        type: string
                      from:
                        description: |-
                          Empty for no state, Path for a savepoint or checkpoint, HA for the HA data, or Unknown if a user has to choose
                          the state.
                        type: string
                      initial:
                        description: True if path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: |-
                          The path of the savepoint or checkpoint. If from is HA, it is the checkpoint that the HA data names, or empty if
                          that is not known. If from is Unknown, it is the state that the job last started from, which is the newest only
                          if the job has written none since.
                        type: string
                      pathIsNewest:
                        description: True if path is known to be the newest state
                          although from is Unknown. A user only has to confirm it.
                        type: boolean
                      savepointPrefix:
                        description: |-
                          The start of the path of a savepoint that the job was being stopped with, and that Flink never reported. A
                          complete savepoint with this prefix that is newer than the newest checkpoint is the newest state.
                        type: string
                    type: object
                  rolledBack:
                    description: True if the last reconciled spec was rolled back
                      to the last stable spec.
                    type: boolean
                  seen:
                    description: What Stoker has observed of the newest attempt.
                    properties:
                      absentSince:
                        description: |-
                          When the JobManager first said that it does not know a job which it had listed. For a session cluster that is
                          being deleted, when the JobManager first listed no running job.
                        format: date-time
                        type: string
                      checkpoint:
                        description: True once the job has reported a checkpoint or
                          a savepoint.
                        type: boolean
                      checkpointFailures:
                        description: Where the latest series of failed checkpoints
                          began.
                        properties:
                          afterCheckpoint:
                            description: The number of the last checkpoint that had
                              completed by then.
                            format: int64
                            type: integer
                          total:
                            description: Flink's count of failed checkpoints when
                              Stoker first saw the series.
                            format: int64
                            type: integer
                        required:
                        - total
                        type: object
                      crashDiagnosis:
                        description: Why that JobManager has crashed. It is removed
                          once the job runs.
                        properties:
                          cause:
                            description: The cause, as a stable CamelCase word.
                            type: string
                          exception:
                            description: The class of the exception that ended the
                              job, and Spark's error class.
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
                      crashedJobManager:
                        description: The last JobManager process that has crashed.
                        type: string
                      job:
                        description: True once Flink has listed the job.
                        type: boolean
                      jobManager:
                        description: The JobManager process that listed the job, as
                          its pod's UID and restart count.
                        type: string
                      jobManagerExits:
                        description: |-
                          How often the JobManager's container had exited at the last reconciliation. It is tracked until the job is first
                          listed.
                        format: int32
                        type: integer
                      replacement:
                        description: True if a later JobManager process has replaced
                          the one that listed the job.
                        type: boolean
                      replayBlocked:
                        description: |-
                          True if the cluster has no HA, and Stoker has changed its configuration so that a replacement JobManager cannot
                          run the job again.
                        type: boolean
                      restarts:
                        description: How often the job had restarted when the health
                          check's window started.
                        format: int64
                        type: integer
                      restartsTime:
                        description: When the health check's window started.
                        format: date-time
                        type: string
                      start:
                        description: True once the JobManager has started, after which
                          it may have run the job.
                        type: boolean
                      unobserved:
                        description: |-
                          True if a JobManager ran and ended while Stoker could not watch it, so the job may have run without ever being
                          listed.
                        type: boolean
                    type: object
                  stable:
                    description: True if the job has run with the last reconciled
                      spec.
                    type: boolean
                  stateBeforeRestore:
                    description: |-
                      The job's newest state before a new savepointRedeployNonce, kept until the job has run from the path that the
                      nonce asks for.
                    properties:
                      checkpointDirectory:
                        description: |-
                          The job's own checkpoint directory, set when the exact path is not known. The newest state is the highest chk-N
                          in this directory that has a _metadata file.
                        type: string
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why the newest state is not known, if from is
                          Unknown.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other version can read it.
                        type: string
                      from:
                        description: |-
                          Empty for no state, Path for a savepoint or checkpoint, HA for the HA data, or Unknown if a user has to choose
                          the state.
                        type: string
                      initial:
                        description: True if path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: |-
                          The path of the savepoint or checkpoint. If from is HA, it is the checkpoint that the HA data names, or empty if
                          that is not known. If from is Unknown, it is the state that the job last started from, which is the newest only
                          if the job has written none since.
                        type: string
                      pathIsNewest:
                        description: True if path is known to be the newest state
                          although from is Unknown. A user only has to confirm it.
                        type: boolean
                      savepointPrefix:
                        description: |-
                          The start of the path of a savepoint that the job was being stopped with, and that Flink never reported. A
                          complete savepoint with this prefix that is newer than the newest checkpoint is the newest state.
                        type: string
                    type: object
                  stop:
                    description: How the job is being stopped.
                    properties:
                      method:
                        description: 'How the job is stopped: Savepoint, Cancel, KeepHA
                          or AtOnce.'
                        type: string
                      time:
                        description: When the request was stored.
                        format: date-time
                        type: string
                      triggerId:
                        description: The ID of the savepoint request. Repeating a
                          request with the same ID takes no second savepoint.
                        type: string
                    required:
                    - method
                    - time
                    type: object
                  stoppingSessionJobs:
                    description: |-
                      True while the session cluster is about to be replaced. Its stateful jobs stop and keep their state, and no job
                      is submitted.
                    type: boolean
                  streak:
                    description: The number of consecutive failures. The backoff grows
                      with this number.
                    format: int32
                    type: integer
                  submission:
                    description: The last request to run a session job.
                    properties:
                      diagnosis:
                        description: Why the last request has failed, if the job's
                          main method or Flink has thrown an exception.
                        properties:
                          cause:
                            description: The cause, as a stable CamelCase word.
                            type: string
                          exception:
                            description: The class of the exception that ended the
                              job, and Spark's error class.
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
                      jobManager:
                        description: The JobManager process that the last request
                          was sent to.
                        type: string
                      time:
                        description: When the last request was sent.
                        format: date-time
                        type: string
                      unanswered:
                        description: The number of requests that got no response,
                          each of which may still start the job.
                        format: int32
                        type: integer
                    required:
                    - time
                    type: object
                  suspended:
                    description: True if the last reconciled spec suspends the job.
                    type: boolean
                  uploadedJar:
                    description: The jar that was uploaded for a session job's next
                      attempt while the current attempt still ran.
                    properties:
                      fingerprint:
                        description: The fingerprint of the spec that named the jar.
                        type: string
                      id:
                        description: The JobManager's ID for the jar.
                        type: string
                      jobManager:
                        description: The JobManager process that holds the jar.
                        type: string
                    required:
                    - id
                    type: object
                  waitingSince:
                    description: |-
                      When the current wait began. A wait that outlasts kubernetes.operator.job.stall-timeout makes the resource
                      Stalled.
                    format: date-time
                    type: string
                type: object
              lifecycleState:
                description: CREATED, UPGRADING, DEPLOYED, STABLE, SUSPENDED, ROLLING_BACK,
                  ROLLED_BACK, FAILED or DELETING.
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
              reconciliationStatus:
                description: The specs that the operator has reconciled.
                properties:
                  lastReconciledSpec:
                    description: The spec that was last reconciled. In this copy,
                      job.state is suspended while nothing runs.
                    type: string
                  lastStableSpec:
                    description: The last spec whose job was seen to run. A rollback
                      returns to it.
                    type: string
                  reconciliationTimestamp:
                    description: When a spec was last reconciled, in milliseconds
                      since 1970.
                    format: int64
                    type: integer
                  state:
                    description: UPGRADING, DEPLOYED, ROLLING_BACK or ROLLED_BACK.
                    type: string
                type: object
              taskManager:
                description: The TaskManagers that the job needs, for the scale subresource.
                properties:
                  labelSelector:
                    description: The label selector of the TaskManager pods. Empty
                      while there is no cluster.
                    type: string
                  replicas:
                    description: The number of TaskManagers that the job's parallelism
                      needs.
                    format: int32
                    type: integer
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.taskManager.labelSelector
        specReplicasPath: .spec.taskManager.replicas
        statusReplicasPath: .status.taskManager.replicas
      status: {}
