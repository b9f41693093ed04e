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
            description: What to run. Most changes are an upgrade, which keeps the
              state that job.upgradeMode says.
            properties:
              activeDeadlineSeconds:
                description: Stops the job as an upgrade would, and fails it, that
                  many seconds after the last edit or suspension.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 3600
                  rule: self > 0
              cleanup:
                description: How long the JobManager and its logs outlive a job that
                  has ended. This resource and the job's state stay.
                properties:
                  afterFailed:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'After it has failed, with or without a driver: a
                      duration such as 10m, 1d or 15d2h, 0 for at once, or never.'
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
                    description: 'After the job has succeeded: a duration such as
                      10m, 1d or 15d2h, 0 for at once, or never.'
                    maxLength: 64
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: write whole numbers of d, h, m, s and ms in that order,
                        such as 10m or 15d2h; or 0; or never
                      rule: 'type(self) == int ? self == 0 : self != '''' && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
                type: object
              flinkConfiguration:
                description: Flink's options, by dotted key or nested. A typed field
                  wins over the option that it stands for, and null means unset.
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
                    description: Its annotations.
                    type: object
                  className:
                    description: The Ingress's class.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: Its labels.
                    type: object
                  template:
                    description: The host and the path, in which {{name}} and {{namespace}}
                      are filled in. Either may be left out.
                    type: string
                  tls:
                    description: Its certificates.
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
                description: The job that the cluster exists for.
                properties:
                  allowNonRestoredState:
                    description: Lets the job start from state that holds operators
                      which it does not have.
                    type: boolean
                  args:
                    description: Its arguments, passed on as they are.
                    items:
                      type: string
                    type: array
                  autoscalerResetNonce:
                    description: A new value erases all that the autoscaler has learnt
                      and decided.
                    format: int64
                    type: integer
                  checkpointTriggerNonce:
                    description: A new value takes one checkpoint.
                    format: int64
                    type: integer
                  entryClass:
                    description: The class whose main method starts it. By default
                      the jar's own.
                    type: string
                  initialSavepointPath:
                    description: The savepoint that the job first starts from.
                    type: string
                  jarURI:
                    description: The job's jar, such as local:///opt/flink/usrlib/job.jar.
                    type: string
                  parallelism:
                    description: Its default parallelism.
                    format: int32
                    type: integer
                  savepointRedeployNonce:
                    description: A new value drops the job's state, and starts it
                      from initialSavepointPath.
                    format: int64
                    type: integer
                  savepointTriggerNonce:
                    description: A new value takes one savepoint.
                    format: int64
                    type: integer
                  state:
                    description: running, the default, or suspended.
                    type: string
                  upgradeMode:
                    description: 'What an upgrade keeps: nothing under stateless,
                      the default; a new savepoint; or under last-state the newest
                      checkpoint.'
                    type: string
                type: object
              jobManager:
                description: The JobManager's pods.
                properties:
                  podTemplate:
                    description: Merged over the shared template. Lists merge by position,
                      unless kubernetes.operator.pod-template.merge-arrays-by-name
                      is true.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: How many there are. More than one JobManager takes
                      HA. For TaskManagers it wins over the job's parallelism.
                    format: int32
                    type: integer
                  resource:
                    description: The size of each, in the older form. It is ignored
                      if resources is set.
                    properties:
                      cpu:
                        description: Cores, such as 0.5.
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
                    description: The size of each. Flink's process gets the requested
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
                        description: What it is limited to.
                        type: object
                      requests:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: What it requests, by the name of the resource.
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
                description: The pod that both roles start from. Flink runs in its
                  container flink-main-container.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              restartNonce:
                description: A new value restarts the cluster, as an upgrade does.
                format: int64
                type: integer
              serviceAccount:
                description: The account of the pods. Without one, the cluster gets
                  its own, which may manage only its own TaskManagers and HA data.
                type: string
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the cluster's own account, such as its
                  cloud role. An administrator says which are allowed.
                type: object
              startDeadlineSeconds:
                description: Fails a job that is not running that many seconds after
                  it was started. Its state is kept.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              taskManager:
                description: The TaskManagers' pods.
                properties:
                  podTemplate:
                    description: Merged over the shared template. Lists merge by position,
                      unless kubernetes.operator.pod-template.merge-arrays-by-name
                      is true.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: How many there are. More than one JobManager takes
                      HA. For TaskManagers it wins over the job's parallelism.
                    format: int32
                    type: integer
                  resource:
                    description: The size of each, in the older form. It is ignored
                      if resources is set.
                    properties:
                      cpu:
                        description: Cores, such as 0.5.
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
                    description: The size of each. Flink's process gets the requested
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
                        description: What it is limited to.
                        type: object
                      requests:
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                        description: What it requests, by the name of the resource.
                        type: object
                    type: object
                type: object
            type: object
          status:
            description: How the cluster and its job are doing.
            properties:
              attempts:
                description: The ten newest starts, oldest first.
                items:
                  properties:
                    adopted:
                      description: Another operator began the attempt, and Stoker
                        has taken it over.
                      type: boolean
                    applicationID:
                      description: Spark's id for it, if that operator, a submitter
                        or the job's API chose one.
                      type: string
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
                      description: The cause in a sentence.
                      type: string
                    number:
                      description: Counts from 1 over the job's whole life, and is
                        never reused.
                      format: int32
                      type: integer
                    outcome:
                      description: Succeeded, Failed, NotSubmitted, Replaced or Suspended.
                        Empty while the attempt is live.
                      type: string
                    reason:
                      description: The cause of the outcome, as a stable CamelCase
                        word.
                      type: string
                    runningTime:
                      description: When Spark was first seen running.
                      format: date-time
                      type: string
                    stage:
                      description: How far it has got with its driver and its executors,
                        in an API that grades that.
                      type: string
                    stageTime:
                      description: Since when.
                      format: date-time
                      type: string
                    startTime:
                      description: When the attempt began.
                      format: date-time
                      type: string
                    stoppingTime:
                      description: When the driver pod was first seen being deleted
                        while Spark had not ended.
                      format: date-time
                      type: string
                    submissionID:
                      description: That operator's id for it.
                      type: string
                  required:
                  - number
                  - startTime
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              autoscaler:
                description: What the autoscaler has decided, while it is on.
                properties:
                  awaitsRestart:
                    description: The job has to be restarted to get that parallelism.
                    type: boolean
                  decisions:
                    description: The newest decisions, oldest first.
                    items:
                      properties:
                        changes:
                          description: The vertices that it changes, as far as the
                            twenty that change most.
                          items:
                            properties:
                              capacity:
                                description: The records a second that it could take
                                  when never idle. Unset if it had no input.
                                type: number
                              from:
                                description: Its parallelism before.
                                format: int32
                                type: integer
                              id:
                                description: Its id in Flink.
                                type: string
                              name:
                                description: The beginning of its name.
                                type: string
                              needed:
                                description: The capacity that it needs for its input,
                                  its share of the backlog and the target utilisation.
                                type: number
                              to:
                                description: And after.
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
                          description: The decision in a sentence.
                          type: string
                        method:
                          description: InPlace, Restart, or Advice if it was not carried
                            out.
                          type: string
                        restartSeconds:
                          description: How long it took until the job ran with the
                            new parallelism.
                          format: int32
                          type: integer
                        time:
                          description: When it was made.
                          format: date-time
                          type: string
                      required:
                      - method
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  message:
                    description: The reason in a sentence.
                    type: string
                  overrides:
                    additionalProperties:
                      format: int32
                      type: integer
                    description: The parallelism of each vertex, by its id. It wins
                      over the spec's.
                    type: object
                  reason:
                    description: What it does or waits for, as a stable CamelCase
                      word.
                    type: string
                  resetNonce:
                    description: The autoscalerResetNonce that has been acted on.
                    format: int64
                    type: integer
                type: object
              clusterInfo:
                additionalProperties:
                  type: string
                description: The version and the revision that the JobManager reports,
                  and the cluster's total CPU and memory.
                type: object
              conditions:
                description: |-
                  Running; Ready, Reconciling and Stalled, as kstatus reads them; Complete, Failed and Finished once the job has
                  ended; SpecWarnings and PermissionsMissing while there is something to say.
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
                description: What is wrong, as JSON text with a type and a message.
                  Empty while nothing is.
                type: string
              jobManagerDeploymentStatus:
                description: MISSING, DEPLOYING, DEPLOYED_NOT_READY, READY or ERROR.
                type: string
              jobStatus:
                description: The job, as Flink last reported it.
                properties:
                  checkpointInfo:
                    description: The newest checkpoint that was asked for. FlinkStateSnapshots
                      list them all.
                    properties:
                      formatType:
                        description: The format that it asks for.
                        type: string
                      lastCheckpoint:
                        description: The newest.
                        properties:
                          formatType:
                            description: Its format.
                            type: string
                          timeStamp:
                            description: When, in milliseconds since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that asked for it.
                            format: int64
                            type: integer
                          triggerType:
                            description: MANUAL, PERIODIC or UPGRADE.
                            type: string
                        type: object
                      lastPeriodicCheckpointTimestamp:
                        description: When the last periodic one was asked for, in
                          milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerId:
                        description: The id of the request that is under way.
                        type: string
                      triggerTimestamp:
                        description: When it was made, in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: MANUAL, PERIODIC or UPGRADE.
                        type: string
                    type: object
                  jobId:
                    description: Its id in Flink.
                    type: string
                  jobName:
                    description: Its name in Flink.
                    type: string
                  savepointInfo:
                    description: Its newest savepoint. FlinkStateSnapshots list them
                      all.
                    properties:
                      formatType:
                        description: The format that it asks for.
                        type: string
                      lastPeriodicSavepointTimestamp:
                        description: When the last periodic one was asked for, in
                          milliseconds since 1970.
                        format: int64
                        type: integer
                      lastSavepoint:
                        description: The newest.
                        properties:
                          formatType:
                            description: Its format.
                            type: string
                          location:
                            description: Its path.
                            type: string
                          timeStamp:
                            description: When, in milliseconds since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that asked for it.
                            format: int64
                            type: integer
                          triggerType:
                            description: MANUAL, PERIODIC or UPGRADE.
                            type: string
                        type: object
                      savepointHistory:
                        description: Those that an operator without FlinkStateSnapshots
                          has taken.
                        items:
                          properties:
                            formatType:
                              description: Its format.
                              type: string
                            location:
                              description: Its path.
                              type: string
                            timeStamp:
                              description: When, in milliseconds since 1970.
                              format: int64
                              type: integer
                            triggerNonce:
                              description: The nonce that asked for it.
                              format: int64
                              type: integer
                            triggerType:
                              description: MANUAL, PERIODIC or UPGRADE.
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      triggerId:
                        description: The id of the request that is under way.
                        type: string
                      triggerTimestamp:
                        description: When it was made, in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: MANUAL, PERIODIC or UPGRADE.
                        type: string
                    type: object
                  startTime:
                    description: When it started, in milliseconds since 1970.
                    type: string
                  state:
                    description: Flink's word for its state. RUNNING means that all
                      its tasks run, and RECONCILING that the state is not known.
                    type: string
                  updateTime:
                    description: When its state was last seen to change, in milliseconds
                      since 1970.
                    type: string
                  upgradeSavepointPath:
                    description: What it was started from, or once it has stopped,
                      what it will be.
                    type: string
                type: object
              lifecycle:
                description: Stoker's own record of where the job and its state stand.
                properties:
                  activeSince:
                    description: When the first attempt since the last edit or suspension
                      began.
                    format: date-time
                    type: string
                  adopted:
                    description: The newest attempt was started by the Apache operator.
                    type: boolean
                  cause:
                    description: Why the job is being stopped, or last was.
                    type: string
                  checkpoint:
                    description: The newest checkpoint or savepoint that the job has
                      reported. While it runs, this is renewed once a minute.
                    properties:
                      id:
                        description: Its number.
                        format: int64
                        type: integer
                      path:
                        description: Its path. Empty if it is kept in the JobManager's
                          memory, or has been discarded.
                        type: string
                      time:
                        description: When it was recorded.
                        format: date-time
                        type: string
                    required:
                    - time
                    type: object
                  cleanupTime:
                    description: When the cluster of that job is removed. Unset means
                      never, or that it has gone.
                    format: date-time
                    type: string
                  disruption:
                    description: The last time that a JobManager was lost, and why.
                    properties:
                      jobManager:
                        description: The process that was lost.
                        type: string
                      message:
                        description: The reason in a sentence.
                        type: string
                      reason:
                        description: Evicted, Preempted, NodeLost, Deleted, OutOfMemory
                          or JobManagerLost.
                        type: string
                      time:
                        description: When that was seen.
                        format: date-time
                        type: string
                    required:
                    - reason
                    - time
                    type: object
                  fingerprint:
                    description: Identifies the spec that was last acted on. A spec
                      with another fingerprint is an upgrade.
                    type: string
                  finishTime:
                    description: When the job ended, if only an edit starts it again.
                    format: date-time
                    type: string
                  haClusterId:
                    description: The id under which it keeps it in ZooKeeper. If this
                      is empty, the id follows from the attempt.
                    type: string
                  highAvailability:
                    description: 'Where the newest attempt''s cluster keeps HA data:
                      Kubernetes, Other, or empty for nowhere.'
                    type: string
                  message:
                    description: The reason in a sentence.
                    type: string
                  nextTryTime:
                    description: When the next try is due.
                    format: date-time
                    type: string
                  nonces:
                    description: The nonces that have been acted on.
                    properties:
                      checkpoint:
                        description: That of checkpointTriggerNonce.
                        format: int64
                        type: integer
                      redeploy:
                        description: That of savepointRedeployNonce.
                        format: int64
                        type: integer
                      restart:
                        description: That of restartNonce.
                        format: int64
                        type: integer
                      savepoint:
                        description: That of savepointTriggerNonce.
                        format: int64
                        type: integer
                    type: object
                  owedSnapshots:
                    description: FlinkStateSnapshots that are yet to be created.
                    items:
                      properties:
                        checkpoint:
                          description: It is a checkpoint, and not a savepoint.
                          type: boolean
                        name:
                          description: Its name.
                          type: string
                        path:
                          description: The path of a savepoint that has been taken
                            already.
                          type: string
                        trigger:
                          description: MANUAL, PERIODIC or UPGRADE.
                          type: string
                      required:
                      - name
                      - trigger
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  phase:
                    description: Launching, Deployed, Stopping, Clearing or Stopped.
                      Empty before the first spec that can work.
                    type: string
                  predecessor:
                    description: The id of a session job that an earlier resource
                      of this name has left behind. It is cancelled before another
                      is submitted.
                    type: string
                  reason:
                    description: Why it is in that phase, or what it waits for, as
                      a stable CamelCase word.
                    type: string
                  restore:
                    description: What the job was started from, or once it has stopped,
                      what it will be.
                    properties:
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why it is not known.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other reads it.
                        type: string
                      from:
                        description: Empty, Path, HA, or Unknown if it takes a person
                          to say.
                        type: string
                      initial:
                        description: The path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: The savepoint or checkpoint. Under HA it is the
                          same checkpoint that the HA data names, and empty if that
                          is not known.
                        type: string
                    type: object
                  rolledBack:
                    description: That spec has been given up for the last stable one.
                    type: boolean
                  seen:
                    description: What has been seen of the newest attempt.
                    properties:
                      checkpoint:
                        description: The job has reported a checkpoint or a savepoint.
                        type: boolean
                      job:
                        description: Flink has listed the job.
                        type: boolean
                      jobManager:
                        description: 'The process that listed it: its pod''s UID,
                          and how often that had restarted.'
                        type: string
                      replacement:
                        description: A later process has taken that one's place.
                        type: boolean
                      restarts:
                        description: How often the job had restarted when the health
                          check's window began.
                        format: int64
                        type: integer
                      restartsTime:
                        description: When that was.
                        format: date-time
                        type: string
                      start:
                        description: Its JobManager has started, and so may have run
                          the job.
                        type: boolean
                    type: object
                  stable:
                    description: That spec has been seen to run.
                    type: boolean
                  stop:
                    description: How the job is being stopped.
                    properties:
                      method:
                        description: Savepoint, Cancel or KeepHA.
                        type: string
                      time:
                        description: When the request was stored.
                        format: date-time
                        type: string
                      triggerId:
                        description: The id under which Flink is asked for the savepoint.
                          A repeated request makes no second one.
                        type: string
                    required:
                    - method
                    - time
                    type: object
                  streak:
                    description: Failed tries in a row. The wait before the next grows
                      with it.
                    format: int32
                    type: integer
                  submission:
                    description: The last request to run a session job.
                    properties:
                      jobManager:
                        description: The process that the last was sent to.
                        type: string
                      time:
                        description: When the last was made.
                        format: date-time
                        type: string
                      unanswered:
                        description: How many have had no answer, and so may yet start
                          the job.
                        format: int32
                        type: integer
                    required:
                    - time
                    type: object
                  suspended:
                    description: That spec asks for the job to be suspended.
                    type: boolean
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
                description: The specs that have been acted on.
                properties:
                  lastReconciledSpec:
                    description: The spec that was last acted on. Its job's state
                      is suspended while nothing runs.
                    type: string
                  lastStableSpec:
                    description: The last spec whose job was seen to run. A rollback
                      returns to it.
                    type: string
                  reconciliationTimestamp:
                    description: When a spec was last acted on, in milliseconds since
                      1970.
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
                    description: Selects their pods.
                    type: string
                  replicas:
                    description: How many the job's parallelism takes.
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
