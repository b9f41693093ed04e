# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: apache
  name: sparkapplications.spark.apache.org
spec:
  group: spark.apache.org
  names:
    categories:
    - stoker
    kind: SparkApplication
    listKind: SparkApplicationList
    plural: sparkapplications
    shortNames:
    - sparkapp
    singular: sparkapplication
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: 'SparkApplication is one Spark job: a driver pod, and the executors
          that the driver starts.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: |-
              What to run. A change to applicationTolerations, cleanup, failurePolicy or a deadline applies at once. Any other
              change applies to the next attempt.
            properties:
              activeDeadlineSeconds:
                description: |-
                  Fails the job, with no retry, this many seconds after its first attempt started. An edit or a suspension resets
                  the timer.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 3600
                  rule: self > 0
              applicationTolerations:
                description: Restarts, timeouts, the numbers of executors that count
                  as healthy, and what is kept afterwards.
                properties:
                  applicationTimeoutConfig:
                    description: How long each step of the start may take.
                    properties:
                      driverReadyTimeoutMillis:
                        description: The time allowed from the Spark container being
                          ready until the whole driver pod is ready.
                        format: int64
                        type: integer
                      driverStartTimeoutMillis:
                        description: The time allowed from the driver pod's creation
                          until the Spark container is ready.
                        format: int64
                        type: integer
                      executorStartTimeoutMillis:
                        description: |-
                          The time allowed from the driver being ready until the first executor is ready, and again until initExecutors are
                          ready.
                        format: int64
                        type: integer
                      forceTerminationGracePeriodMillis:
                        description: The longest grace period that a driver gets when
                          Stoker deletes it. The default is 300000.
                        format: int64
                        type: integer
                      terminationRequeuePeriodMillis:
                        description: Has no effect, because Stoker watches pods instead
                          of polling them.
                        format: int64
                        type: integer
                    type: object
                  instanceConfig:
                    description: How many ready executors count as healthy. These
                      fields do not start any executors.
                    properties:
                      initExecutors:
                        description: How many executors the job needs to count as
                          started. With 0, the job is healthy as soon as its driver
                          is ready.
                        format: int32
                        type: integer
                      maxExecutors:
                        description: How many executors count as full capacity, without
                          dynamic allocation.
                        format: int32
                        type: integer
                      minExecutors:
                        description: How many executors the job needs once it has
                          started.
                        format: int32
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    description: How many milliseconds a retained driver is kept.
                      A negative value keeps it forever.
                    format: int64
                    type: integer
                  resourceRetainPolicy:
                    description: |-
                      When the last attempt's driver and its logs are kept: Always, OnFailure or Never. spec.cleanup overrides this. If
                      unset, the operator's settings apply, and otherwise Never.
                    enum:
                    - Always
                    - Never
                    - OnFailure
                    type: string
                  restartConfig:
                    description: When the job runs again.
                    properties:
                      maxRestartAttempts:
                        description: The maximum number of restarts for any cause.
                          The default is 3.
                        format: int64
                        type: integer
                      maxRestartOnFailure:
                        description: The maximum number of restarts after consecutive
                          failures.
                        format: int64
                        type: integer
                      maxRestartOnSchedulingFailure:
                        description: |-
                          The maximum number of restarts after consecutive attempts that got no driver pod. For such attempts, it replaces
                          maxRestartOnFailure.
                        format: int64
                        type: integer
                      restartBackoffMillis:
                        description: The wait before a restart, in milliseconds. The
                          default is 30000, and the minimum is 1000.
                        format: int64
                        type: integer
                      restartBackoffMillisForFailure:
                        description: The wait after a failure, in milliseconds.
                        format: int64
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        description: The wait after an attempt that got no driver
                          pod, in milliseconds.
                        format: int64
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        description: An attempt that runs this many milliseconds resets
                          the restart counters. A negative value means never.
                        format: int64
                        type: integer
                      restartPolicy:
                        description: |-
                          Never (the default), Always, OnFailure, or OnInfrastructureFailure for a job that got no driver or no executors
                          in time.
                        enum:
                        - Always
                        - Never
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    description: Deletes this resource this many milliseconds after
                      the job ends. A negative value means never.
                    format: int64
                    type: integer
                type: object
              cleanup:
                description: How long the driver, its logs and the run's other objects
                  are kept after the job ends. This resource stays.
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
              configMapSpecs:
                description: ConfigMaps to create for each attempt. To mount one,
                  refer to it in a pod template.
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's annotations.
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's data.
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's labels.
                      type: object
                    name:
                      description: The ConfigMap's name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              deploymentMode:
                description: ClusterMode, which is the default. ClientMode is rejected.
                enum:
                - ClientMode
                - ClusterMode
                type: string
              driverArgs:
                description: The job's arguments, passed on unchanged.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              driverGrpcRouteList:
                description: Services for the driver, each with a GRPCRoute of the
                  Gateway API.
                items:
                  properties:
                    grpcRouteMetadata:
                      description: The route's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    grpcRouteSpec:
                      description: A GRPCRouteSpec, with parentRefs. With no rules,
                        it sends everything to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - grpcRouteMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverHttpRouteList:
                description: Services for the driver, each with an HTTPRoute of the
                  Gateway API.
                items:
                  properties:
                    httpRouteMetadata:
                      description: The route's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    httpRouteSpec:
                      description: An HTTPRouteSpec, with parentRefs. With no rules,
                        it sends everything to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - httpRouteMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverServiceIngressList:
                description: Services for the driver, each with an Ingress.
                items:
                  properties:
                    ingressMetadata:
                      description: The Ingress's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    ingressSpec:
                      description: An IngressSpec. With no rules, it sends everything
                        to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - ingressMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverSpec:
                description: The driver's pod.
                properties:
                  podTemplateSpec:
                    description: The pod template.
                    properties:
                      metadata:
                        description: The pod's labels and annotations.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: A PodSpec. Its first container runs Spark, unless
                          spark.kubernetes.<role>.podTemplateContainerName names another.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              executorSpec:
                description: The executors' pods.
                properties:
                  podTemplateSpec:
                    description: The pod template.
                    properties:
                      metadata:
                        description: The pod's labels and annotations.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: A PodSpec. Its first container runs Spark, unless
                          spark.kubernetes.<role>.podTemplateContainerName names another.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              failurePolicy:
                description: |-
                  Which failures of the driver use up a retry, which use none, which end the job at once, and how far its memory
                  may grow.
                properties:
                  maxDisruptions:
                    description: |-
                      How many evictions, preemptions and lost nodes are allowed without using a retry. Further ones count as failures.
                      The default is 10.
                    format: int32
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number that is 0 or more, such as 10
                      rule: self >= 0
                  onOutOfMemory:
                    description: Gives the retry after an out-of-memory failure more
                      of the memory that ran out. The spec stays as it is.
                    properties:
                      maxMemory:
                        description: |-
                          The most memory that one pod may grow to, with its overhead and its sidecars, such as 16g or 16Gi. At this size,
                          executors run fewer tasks at once, and after that the job fails.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: write a size with its unit, such as 16g or 16Gi
                          rule: self.matches('^ *([0-9]+[.]?[0-9]*|[.][0-9]+) ?[kmgtpKMGTP][iI]?[bB]?
                            *$')
                    type: object
                    x-kubernetes-validations:
                    - message: 'give maxMemory, as in {maxMemory: 16g}'
                      rule: has(self.maxMemory)
                  rules:
                    description: |-
                      The first rule that matches a failed driver applies. If none matches, a disruption uses no retry, and any other
                      failure uses one.
                    items:
                      properties:
                        action:
                          description: |-
                            Ignore reruns the job without using a retry, whatever the restart policy. Count uses up a retry. FailJob fails
                            the job at once.
                          type: string
                        onExitCodes:
                          description: Matches by a container's exit code.
                          properties:
                            containerName:
                              description: |-
                                The container whose exit code is matched. The default is the Spark container, or the init container that kept it
                                from starting.
                              type: string
                            operator:
                              description: In matches the listed exit codes, and NotIn
                                matches all others.
                              type: string
                            values:
                              description: The exit codes.
                              items:
                                format: int32
                                type: integer
                              maxItems: 255
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-validations:
                          - message: 'give the operator In or NotIn and some exit
                              codes, with no 0 under In, as in {operator: In, values:
                              [42]}'
                            rule: has(self.operator) && self.operator in ['In', 'NotIn']
                              && has(self.values) && size(self.values) > 0 && !(self.operator
                              == 'In' && 0 in self.values)
                        onPodConditions:
                          description: Matches if the driver pod has any of these
                            conditions.
                          items:
                            properties:
                              status:
                                description: The condition's status. The default is
                                  True.
                                type: string
                              type:
                                description: The condition's type. DisruptionTarget
                                  matches only if the disruption is what ended the
                                  driver.
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: 'give a type, and True, False, Unknown or no
                                status, as in {type: DisruptionTarget}'
                              rule: has(self.type) && size(self.type) > 0 && (!has(self.status)
                                || self.status in ['True', 'False', 'Unknown'])
                          maxItems: 20
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                      x-kubernetes-validations:
                      - message: 'action must be Ignore, Count or FailJob, as in {action:
                          FailJob, onExitCodes: {operator: In, values: [42]}}'
                        rule: has(self.action) && self.action in ['Ignore', 'Count',
                          'FailJob']
                      - message: 'give either onExitCodes or onPodConditions, as in
                          {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}'
                        rule: has(self.onExitCodes) != (has(self.onPodConditions)
                          && size(self.onPodConditions) > 0)
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              files:
                description: A comma-separated list of files for the working directory
                  of the driver and the executors.
                type: string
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
              jars:
                description: A comma-separated list of the job's jar, followed by
                  any further jars.
                type: string
              mainClass:
                description: The class to run. With no jars, it must be on the image's
                  class path.
                type: string
              proxyUser:
                description: The user that the job impersonates in Hadoop.
                type: string
              pyFiles:
                description: A comma-separated list of the job's Python script, followed
                  by any files that it imports.
                type: string
              runtimeVersions:
                description: The versions in the image.
                properties:
                  jdkVersion:
                    description: The version of Java, for information only.
                    type: string
                  scalaVersion:
                    description: The version of Scala, for information only.
                    type: string
                  sparkVersion:
                    description: The version of Spark, such as 4.1.2. It replaces
                      {{SPARK_VERSION}} in the name of an image.
                    type: string
                required:
                - sparkVersion
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the ServiceAccount that Stoker generates
                  if the job names none, for example to attach a cloud role.
                type: object
              sidecarGracePeriodSeconds:
                description: |-
                  Stops the driver's sidecars this many seconds after Spark ends. By default, a sidecar that the manifest declares
                  may run until it finishes.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds that is 0 or more, such as 120
                  rule: self >= 0
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. They also set the image, the pods'
                  sizes and the ServiceAccount.
                type: object
              sparkRFiles:
                description: The job's R script.
                type: string
              startDeadlineSeconds:
                description: Fails an attempt if Spark has not started within this
                  many seconds. The restart policy then applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              suspend:
                description: While true, no new attempt starts. An attempt that already
                  has a driver keeps running.
                type: boolean
            required:
            - runtimeVersions
            type: object
          status:
            description: The observed state of the job.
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
              currentAttemptSummary:
                description: The attempt that is running, or comes next.
                properties:
                  attemptInfo:
                    description: The attempt's number, and the restarts that led to
                      it.
                    properties:
                      failureRestartCounter:
                        description: The number of consecutive failures.
                        format: int64
                        type: integer
                      id:
                        description: The attempt's number, starting at 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: The number of restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: The number of consecutive attempts that got no
                          driver pod.
                        format: int64
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          description: The state's name.
                          type: string
                        lastObservedDriverStatus:
                          description: The phase, conditions and container states
                            of the driver pod when an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When the resource entered the state.
                          type: string
                        message:
                          description: Why the resource entered the state.
                          type: string
                      type: object
                    description: The attempt's states, once it has ended.
                    type: object
                type: object
              currentState:
                description: The newest state.
                properties:
                  currentStateSummary:
                    description: The state's name.
                    type: string
                  lastObservedDriverStatus:
                    description: The phase, conditions and container states of the
                      driver pod when an attempt ended.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    description: When the resource entered the state.
                    type: string
                  message:
                    description: Why the resource entered the state.
                    type: string
                type: object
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
              previousAttemptSummary:
                description: The previous attempt, with its states.
                properties:
                  attemptInfo:
                    description: The attempt's number, and the restarts that led to
                      it.
                    properties:
                      failureRestartCounter:
                        description: The number of consecutive failures.
                        format: int64
                        type: integer
                      id:
                        description: The attempt's number, starting at 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: The number of restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: The number of consecutive attempts that got no
                          driver pod.
                        format: int64
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          description: The state's name.
                          type: string
                        lastObservedDriverStatus:
                          description: The phase, conditions and container states
                            of the driver pod when an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When the resource entered the state.
                          type: string
                        message:
                          description: Why the resource entered the state.
                          type: string
                      type: object
                    description: The attempt's states, once it has ended.
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      description: The state's name.
                      type: string
                    lastObservedDriverStatus:
                      description: The phase, conditions and container states of the
                        driver pod when an attempt ended.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      description: When the resource entered the state.
                      type: string
                    message:
                      description: Why the resource entered the state.
                      type: string
                  type: object
                description: |-
                  The states since the last restart, keyed by numbers that keep rising across restarts. A long history omits its
                  middle.
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'SparkApplication is one Spark job: a driver pod, and the executors
          that the driver starts.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: |-
              What to run. A change to applicationTolerations, cleanup, failurePolicy or a deadline applies at once. Any other
              change applies to the next attempt.
            properties:
              activeDeadlineSeconds:
                description: |-
                  Fails the job, with no retry, this many seconds after its first attempt started. An edit or a suspension resets
                  the timer.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 3600
                  rule: self > 0
              applicationTolerations:
                description: Restarts, timeouts, the numbers of executors that count
                  as healthy, and what is kept afterwards.
                properties:
                  applicationTimeoutConfig:
                    description: How long each step of the start may take.
                    properties:
                      driverReadyTimeoutMillis:
                        description: The time allowed from the Spark container being
                          ready until the whole driver pod is ready.
                        format: int64
                        type: integer
                      driverStartTimeoutMillis:
                        description: The time allowed from the driver pod's creation
                          until the Spark container is ready.
                        format: int64
                        type: integer
                      executorStartTimeoutMillis:
                        description: |-
                          The time allowed from the driver being ready until the first executor is ready, and again until initExecutors are
                          ready.
                        format: int64
                        type: integer
                      forceTerminationGracePeriodMillis:
                        description: The longest grace period that a driver gets when
                          Stoker deletes it. The default is 300000.
                        format: int64
                        type: integer
                      terminationRequeuePeriodMillis:
                        description: Has no effect, because Stoker watches pods instead
                          of polling them.
                        format: int64
                        type: integer
                    type: object
                  instanceConfig:
                    description: How many ready executors count as healthy. These
                      fields do not start any executors.
                    properties:
                      initExecutors:
                        description: How many executors the job needs to count as
                          started. With 0, the job is healthy as soon as its driver
                          is ready.
                        format: int32
                        type: integer
                      maxExecutors:
                        description: How many executors count as full capacity, without
                          dynamic allocation.
                        format: int32
                        type: integer
                      minExecutors:
                        description: How many executors the job needs once it has
                          started.
                        format: int32
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    description: How many milliseconds a retained driver is kept.
                      A negative value keeps it forever.
                    format: int64
                    type: integer
                  resourceRetainPolicy:
                    description: |-
                      When the last attempt's driver and its logs are kept: Always, OnFailure or Never. spec.cleanup overrides this. If
                      unset, the operator's settings apply, and otherwise Never.
                    enum:
                    - Always
                    - Never
                    - OnFailure
                    type: string
                  restartConfig:
                    description: When the job runs again.
                    properties:
                      maxRestartAttempts:
                        description: The maximum number of restarts for any cause.
                          The default is 3.
                        format: int64
                        type: integer
                      maxRestartOnFailure:
                        description: The maximum number of restarts after consecutive
                          failures.
                        format: int64
                        type: integer
                      maxRestartOnSchedulingFailure:
                        description: |-
                          The maximum number of restarts after consecutive attempts that got no driver pod. For such attempts, it replaces
                          maxRestartOnFailure.
                        format: int64
                        type: integer
                      restartBackoffMillis:
                        description: The wait before a restart, in milliseconds. The
                          default is 30000, and the minimum is 1000.
                        format: int64
                        type: integer
                      restartBackoffMillisForFailure:
                        description: The wait after a failure, in milliseconds.
                        format: int64
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        description: The wait after an attempt that got no driver
                          pod, in milliseconds.
                        format: int64
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        description: An attempt that runs this many milliseconds resets
                          the restart counters. A negative value means never.
                        format: int64
                        type: integer
                      restartPolicy:
                        description: |-
                          Never (the default), Always, OnFailure, or OnInfrastructureFailure for a job that got no driver or no executors
                          in time.
                        enum:
                        - Always
                        - Never
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    description: Deletes this resource this many milliseconds after
                      the job ends. A negative value means never.
                    format: int64
                    type: integer
                type: object
              cleanup:
                description: How long the driver, its logs and the run's other objects
                  are kept after the job ends. This resource stays.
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
              configMapSpecs:
                description: ConfigMaps to create for each attempt. To mount one,
                  refer to it in a pod template.
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's annotations.
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's data.
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      description: The ConfigMap's labels.
                      type: object
                    name:
                      description: The ConfigMap's name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              deploymentMode:
                description: ClusterMode, which is the default. ClientMode is rejected.
                enum:
                - ClientMode
                - ClusterMode
                type: string
              driverArgs:
                description: The job's arguments, passed on unchanged.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              driverGrpcRouteList:
                description: Services for the driver, each with a GRPCRoute of the
                  Gateway API.
                items:
                  properties:
                    grpcRouteMetadata:
                      description: The route's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    grpcRouteSpec:
                      description: A GRPCRouteSpec, with parentRefs. With no rules,
                        it sends everything to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - grpcRouteMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverHttpRouteList:
                description: Services for the driver, each with an HTTPRoute of the
                  Gateway API.
                items:
                  properties:
                    httpRouteMetadata:
                      description: The route's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    httpRouteSpec:
                      description: An HTTPRouteSpec, with parentRefs. With no rules,
                        it sends everything to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - httpRouteMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverServiceIngressList:
                description: Services for the driver, each with an Ingress.
                items:
                  properties:
                    ingressMetadata:
                      description: The Ingress's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    ingressSpec:
                      description: An IngressSpec. With no rules, it sends everything
                        to the Service's first port.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      description: The Service's name, labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      description: A ServiceSpec. With no selector, it selects the
                        driver.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - ingressMetadata
                  - serviceMetadata
                  - serviceSpec
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              driverSpec:
                description: The driver's pod.
                properties:
                  podTemplateSpec:
                    description: The pod template.
                    properties:
                      metadata:
                        description: The pod's labels and annotations.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: A PodSpec. Its first container runs Spark, unless
                          spark.kubernetes.<role>.podTemplateContainerName names another.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              executorSpec:
                description: The executors' pods.
                properties:
                  podTemplateSpec:
                    description: The pod template.
                    properties:
                      metadata:
                        description: The pod's labels and annotations.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: A PodSpec. Its first container runs Spark, unless
                          spark.kubernetes.<role>.podTemplateContainerName names another.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              failurePolicy:
                description: |-
                  Which failures of the driver use up a retry, which use none, which end the job at once, and how far its memory
                  may grow.
                properties:
                  maxDisruptions:
                    description: |-
                      How many evictions, preemptions and lost nodes are allowed without using a retry. Further ones count as failures.
                      The default is 10.
                    format: int32
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number that is 0 or more, such as 10
                      rule: self >= 0
                  onOutOfMemory:
                    description: Gives the retry after an out-of-memory failure more
                      of the memory that ran out. The spec stays as it is.
                    properties:
                      maxMemory:
                        description: |-
                          The most memory that one pod may grow to, with its overhead and its sidecars, such as 16g or 16Gi. At this size,
                          executors run fewer tasks at once, and after that the job fails.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: write a size with its unit, such as 16g or 16Gi
                          rule: self.matches('^ *([0-9]+[.]?[0-9]*|[.][0-9]+) ?[kmgtpKMGTP][iI]?[bB]?
                            *$')
                    type: object
                    x-kubernetes-validations:
                    - message: 'give maxMemory, as in {maxMemory: 16g}'
                      rule: has(self.maxMemory)
                  rules:
                    description: |-
                      The first rule that matches a failed driver applies. If none matches, a disruption uses no retry, and any other
                      failure uses one.
                    items:
                      properties:
                        action:
                          description: |-
                            Ignore reruns the job without using a retry, whatever the restart policy. Count uses up a retry. FailJob fails
                            the job at once.
                          type: string
                        onExitCodes:
                          description: Matches by a container's exit code.
                          properties:
                            containerName:
                              description: |-
                                The container whose exit code is matched. The default is the Spark container, or the init container that kept it
                                from starting.
                              type: string
                            operator:
                              description: In matches the listed exit codes, and NotIn
                                matches all others.
                              type: string
                            values:
                              description: The exit codes.
                              items:
                                format: int32
                                type: integer
                              maxItems: 255
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-validations:
                          - message: 'give the operator In or NotIn and some exit
                              codes, with no 0 under In, as in {operator: In, values:
                              [42]}'
                            rule: has(self.operator) && self.operator in ['In', 'NotIn']
                              && has(self.values) && size(self.values) > 0 && !(self.operator
                              == 'In' && 0 in self.values)
                        onPodConditions:
                          description: Matches if the driver pod has any of these
                            conditions.
                          items:
                            properties:
                              status:
                                description: The condition's status. The default is
                                  True.
                                type: string
                              type:
                                description: The condition's type. DisruptionTarget
                                  matches only if the disruption is what ended the
                                  driver.
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: 'give a type, and True, False, Unknown or no
                                status, as in {type: DisruptionTarget}'
                              rule: has(self.type) && size(self.type) > 0 && (!has(self.status)
                                || self.status in ['True', 'False', 'Unknown'])
                          maxItems: 20
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                      x-kubernetes-validations:
                      - message: 'action must be Ignore, Count or FailJob, as in {action:
                          FailJob, onExitCodes: {operator: In, values: [42]}}'
                        rule: has(self.action) && self.action in ['Ignore', 'Count',
                          'FailJob']
                      - message: 'give either onExitCodes or onPodConditions, as in
                          {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}'
                        rule: has(self.onExitCodes) != (has(self.onPodConditions)
                          && size(self.onPodConditions) > 0)
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              files:
                description: A comma-separated list of files for the working directory
                  of the driver and the executors.
                type: string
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
              jars:
                description: A comma-separated list of the job's jar, followed by
                  any further jars.
                type: string
              mainClass:
                description: The class to run. With no jars, it must be on the image's
                  class path.
                type: string
              proxyUser:
                description: The user that the job impersonates in Hadoop.
                type: string
              pyFiles:
                description: A comma-separated list of the job's Python script, followed
                  by any files that it imports.
                type: string
              runtimeVersions:
                description: The versions in the image.
                properties:
                  jdkVersion:
                    description: The version of Java, for information only.
                    type: string
                  scalaVersion:
                    description: The version of Scala, for information only.
                    type: string
                  sparkVersion:
                    description: The version of Spark, such as 4.1.2. It replaces
                      {{SPARK_VERSION}} in the name of an image.
                    type: string
                required:
                - sparkVersion
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the ServiceAccount that Stoker generates
                  if the job names none, for example to attach a cloud role.
                type: object
              sidecarGracePeriodSeconds:
                description: |-
                  Stops the driver's sidecars this many seconds after Spark ends. By default, a sidecar that the manifest declares
                  may run until it finishes.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds that is 0 or more, such as 120
                  rule: self >= 0
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. They also set the image, the pods'
                  sizes and the ServiceAccount.
                type: object
              sparkRFiles:
                description: The job's R script.
                type: string
              startDeadlineSeconds:
                description: Fails an attempt if Spark has not started within this
                  many seconds. The restart policy then applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              suspend:
                description: While true, no new attempt starts. An attempt that already
                  has a driver keeps running.
                type: boolean
            required:
            - runtimeVersions
            type: object
          status:
            description: The observed state of the job.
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
              currentAttemptSummary:
                description: The attempt that is running, or comes next.
                properties:
                  attemptInfo:
                    description: The attempt's number, and the restarts that led to
                      it.
                    properties:
                      failureRestartCounter:
                        description: The number of consecutive failures.
                        format: int64
                        type: integer
                      id:
                        description: The attempt's number, starting at 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: The number of restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: The number of consecutive attempts that got no
                          driver pod.
                        format: int64
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          description: The state's name.
                          type: string
                        lastObservedDriverStatus:
                          description: The phase, conditions and container states
                            of the driver pod when an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When the resource entered the state.
                          type: string
                        message:
                          description: Why the resource entered the state.
                          type: string
                      type: object
                    description: The attempt's states, once it has ended.
                    type: object
                type: object
              currentState:
                description: The newest state.
                properties:
                  currentStateSummary:
                    description: The state's name.
                    type: string
                  lastObservedDriverStatus:
                    description: The phase, conditions and container states of the
                      driver pod when an attempt ended.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    description: When the resource entered the state.
                    type: string
                  message:
                    description: Why the resource entered the state.
                    type: string
                type: object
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
              previousAttemptSummary:
                description: The previous attempt, with its states.
                properties:
                  attemptInfo:
                    description: The attempt's number, and the restarts that led to
                      it.
                    properties:
                      failureRestartCounter:
                        description: The number of consecutive failures.
                        format: int64
                        type: integer
                      id:
                        description: The attempt's number, starting at 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: The number of restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: The number of consecutive attempts that got no
                          driver pod.
                        format: int64
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          description: The state's name.
                          type: string
                        lastObservedDriverStatus:
                          description: The phase, conditions and container states
                            of the driver pod when an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When the resource entered the state.
                          type: string
                        message:
                          description: Why the resource entered the state.
                          type: string
                      type: object
                    description: The attempt's states, once it has ended.
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      description: The state's name.
                      type: string
                    lastObservedDriverStatus:
                      description: The phase, conditions and container states of the
                        driver pod when an attempt ended.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      description: When the resource entered the state.
                      type: string
                    message:
                      description: Why the resource entered the state.
                      type: string
                  type: object
                description: |-
                  The states since the last restart, keyed by numbers that keep rising across restarts. A long history omits its
                  middle.
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
