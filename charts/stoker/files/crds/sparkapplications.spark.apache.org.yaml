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
              What to run. A change to applicationTolerations, cleanup, failurePolicy or a deadline applies at once, and any other
              to the next attempt.
            properties:
              activeDeadlineSeconds:
                description: Fails the job for good that many seconds after its first
                  attempt began. An edit or a suspension starts the count anew.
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
                        description: From then until the whole pod is ready.
                        format: int64
                        type: integer
                      driverStartTimeoutMillis:
                        description: From the driver pod's creation until Spark's
                          container is ready.
                        format: int64
                        type: integer
                      executorStartTimeoutMillis:
                        description: From then until the first executor is ready,
                          and from that until initExecutors are.
                        format: int64
                        type: integer
                      forceTerminationGracePeriodMillis:
                        description: The longest that a driver gets to stop in when
                          Stoker deletes it. The default is 300000.
                        format: int64
                        type: integer
                      terminationRequeuePeriodMillis:
                        description: 'It has no effect: Stoker sees a pod go, and
                          need not poll for that.'
                        format: int64
                        type: integer
                    type: object
                  instanceConfig:
                    description: How many ready executors count as healthy. None of
                      these starts any.
                    properties:
                      initExecutors:
                        description: How many the job needs to count as started. With
                          0, it is healthy as soon as its driver is ready.
                        format: int32
                        type: integer
                      maxExecutors:
                        description: How many make its full capacity, without dynamic
                          allocation.
                        format: int32
                        type: integer
                      minExecutors:
                        description: How many it needs from then on.
                        format: int32
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    description: For how many milliseconds it is kept then. Below
                      0 is for ever.
                    format: int64
                    type: integer
                  resourceRetainPolicy:
                    description: |-
                      When the last attempt's driver is kept, with its logs: Always, OnFailure or Never. spec.cleanup wins over it.
                      Unset follows the operator's settings, and else means Never.
                    enum:
                    - Always
                    - Never
                    - OnFailure
                    type: string
                  restartConfig:
                    description: When the job runs again.
                    properties:
                      maxRestartAttempts:
                        description: The most restarts, whatever their cause. The
                          default is 3.
                        format: int64
                        type: integer
                      maxRestartOnFailure:
                        description: The most restarts after failures in a row.
                        format: int64
                        type: integer
                      maxRestartOnSchedulingFailure:
                        description: The most restarts after attempts in a row that
                          got no driver pod. For those it stands in place of maxRestartOnFailure.
                        format: int64
                        type: integer
                      restartBackoffMillis:
                        description: The wait before a restart, in milliseconds. The
                          default is 30000, and the least is 1000.
                        format: int64
                        type: integer
                      restartBackoffMillisForFailure:
                        description: The wait after a failure.
                        format: int64
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        description: The wait after an attempt that got no driver
                          pod.
                        format: int64
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        description: An attempt that lasts that many milliseconds
                          starts the counts anew. Below 0 is never.
                        format: int64
                        type: integer
                      restartPolicy:
                        description: Never, which is the default; Always; OnFailure;
                          or OnInfrastructureFailure, for a job that got no driver
                          or no executors in time.
                        enum:
                        - Always
                        - Never
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    description: Deletes this resource that many milliseconds after
                      the job has ended. Below 0 is never.
                    format: int64
                    type: integer
                type: object
              cleanup:
                description: How long the driver, its logs and all else that was made
                  for the run outlive it. This resource itself stays.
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
              configMapSpecs:
                description: ConfigMaps to create with each attempt. Only a pod template
                  mounts them.
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: Its annotations.
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      description: Its files.
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      description: Its labels.
                      type: object
                    name:
                      description: Its name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              deploymentMode:
                description: ClusterMode, which is the default. ClientMode is refused.
                enum:
                - ClientMode
                - ClusterMode
                type: string
              driverArgs:
                description: The job's arguments. Each is passed as it stands.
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
                    description: The pod to start from.
                    properties:
                      metadata:
                        description: Its labels and annotations.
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
                    description: The pod to start from.
                    properties:
                      metadata:
                        description: Its labels and annotations.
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
                description: Which failures of the driver use up a retry, which use
                  none, and which end the job at once.
                properties:
                  maxDisruptions:
                    description: How many evictions, preemptions and lost nodes use
                      no retry. Further ones count as failures. The default is 10.
                    format: int32
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number that is 0 or more, such as 10
                      rule: self >= 0
                  rules:
                    description: The first rule that matches a failed driver decides.
                      With none, a disruption uses no retry and any other failure
                      does.
                    items:
                      properties:
                        action:
                          description: Ignore runs the job again at no cost, whatever
                            the restart policy. Count uses up a retry. FailJob ends
                            the job.
                          type: string
                        onExitCodes:
                          description: Matches by a container's exit code.
                          properties:
                            containerName:
                              description: The container to look at. By default Spark's,
                                or the init container that kept it from starting.
                              type: string
                            operator:
                              description: In or NotIn.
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
                                description: Its status. The default is True.
                                type: string
                              type:
                                description: Its type, such as DisruptionTarget. That
                                  one matches only if the disruption is what ended
                                  the driver.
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
                description: Files for the working folder of the driver and the executors,
                  with commas between them.
                type: string
              jars:
                description: The job's jar, and after it any further jars, with commas
                  between them.
                type: string
              mainClass:
                description: The class to run. With no jars, it must be on the image's
                  class path.
                type: string
              proxyUser:
                description: The user that the job acts as towards Hadoop.
                type: string
              pyFiles:
                description: The job's Python script, and after it any files that
                  it imports, with commas between them.
                type: string
              runtimeVersions:
                description: The versions in the image.
                properties:
                  jdkVersion:
                    description: The version of Java. It is only a note.
                    type: string
                  scalaVersion:
                    description: The version of Scala. It is only a note.
                    type: string
                  sparkVersion:
                    description: The version of Spark, such as 4.1.2. It stands for
                      {{SPARK_VERSION}} in the name of an image.
                    type: string
                required:
                - sparkVersion
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the account that Stoker generates for
                  a job that names none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties, which also give the image, the sizes
                  and the account.
                type: object
              sparkRFiles:
                description: The job's R script.
                type: string
              startDeadlineSeconds:
                description: Fails an attempt whose Spark has not started that many
                  seconds after it began. The restart policy applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              suspend:
                description: While true, no attempt begins. One that has a driver
                  runs on.
                type: boolean
            required:
            - runtimeVersions
            type: object
          status:
            description: How the job is doing.
            properties:
              attempts:
                description: The ten newest attempts, oldest first.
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
              conditions:
                description: |-
                  Ready, Reconciling and Stalled, as kstatus reads them; Complete, Failed and Finished once the job has
                  ended; SpecWarnings while the spec holds something that has no effect or a surprising one;
                  PermissionsMissing while the driver's account lacks something; ExecutorsDegraded while executors
                  cannot start or keep failing; and EditPending while an edit waits for another attempt.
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
                description: The attempt that runs, or comes next.
                properties:
                  attemptInfo:
                    description: Its number, and the restarts that led to it.
                    properties:
                      failureRestartCounter:
                        description: Failures in a row.
                        format: int64
                        type: integer
                      id:
                        description: Counts from 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: Restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: Attempts in a row that got no driver pod.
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
                          description: The phase, the conditions and the containers'
                            states of the driver pod, as an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When it was entered.
                          type: string
                        message:
                          description: Why.
                          type: string
                      type: object
                    description: Its states, once it is over.
                    type: object
                type: object
              currentState:
                description: The newest state.
                properties:
                  currentStateSummary:
                    description: The state's name.
                    type: string
                  lastObservedDriverStatus:
                    description: The phase, the conditions and the containers' states
                      of the driver pod, as an attempt ended.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    description: When it was entered.
                    type: string
                  message:
                    description: Why.
                    type: string
                type: object
              executorCounts:
                description: How many executors the newest attempt has and has had.
                properties:
                  completed:
                    description: Those that have ended with no sign of failure.
                    format: int32
                    type: integer
                  failed:
                    description: Those that have failed.
                    format: int32
                    type: integer
                  lastFailure:
                    description: How the last one failed.
                    type: string
                  lastFailureTime:
                    description: When that was seen.
                    format: date-time
                    type: string
                  pending:
                    description: Those that wait to start.
                    format: int32
                    type: integer
                  recentFailures:
                    description: Those that failed up to the last failure, with no
                      gap of ten minutes between them.
                    format: int32
                    type: integer
                  running:
                    description: Those that run.
                    format: int32
                    type: integer
                type: object
              executorState:
                additionalProperties:
                  type: string
                description: 'The state of each executor, by pod name: all live ones,
                  and the newest of those that have ended.'
                type: object
              lifecycle:
                description: Stoker's own record of where the job stands.
                properties:
                  activeSince:
                    description: When the first attempt since the last edit or suspension
                      began. activeDeadlineSeconds counts from here.
                    format: date-time
                    type: string
                  cleanedAttempt:
                    description: The saved logs of all attempts up to this number
                      are removed too.
                    format: int32
                    type: integer
                  cleanupTime:
                    description: When the objects of the finished job are removed.
                      Unset means never.
                    format: date-time
                    type: string
                  clearedAttempt:
                    description: The objects of all attempts up to this number are
                      removed.
                    format: int32
                    type: integer
                  coreFingerprint:
                    description: The same but for where executors are placed, while
                      an edit of that alone reruns nothing.
                    type: string
                  disruptions:
                    description: Evictions, preemptions and lost nodes since the last
                      edit that have used none.
                    format: int32
                    type: integer
                  executions:
                    description: Attempts since the last edit that got a driver pod.
                    format: int32
                    type: integer
                  failures:
                    description: Failures since the last edit that have used up a
                      retry.
                    format: int32
                    type: integer
                  fingerprint:
                    description: Identifies the spec that is in effect. A spec with
                      another fingerprint is an edit.
                    type: string
                  finishTime:
                    description: When the job ended for good.
                    format: date-time
                    type: string
                  message:
                    description: The reason in a sentence.
                    type: string
                  nextAttemptTime:
                    description: When the next attempt is due.
                    format: date-time
                    type: string
                  phase:
                    description: The step of its life that the job is in.
                    type: string
                  reason:
                    description: Why it is in that phase, or what it waits for, as
                      a stable CamelCase word.
                    type: string
                  refusedEdit:
                    description: The fingerprint of an edit that cannot work, which
                      a running job has passed over.
                    type: string
                  restartCounts:
                    description: What counts against the limits of a job that has
                      several.
                    properties:
                      failures:
                        description: Those after failures in a row.
                        format: int64
                        type: integer
                      notSubmitted:
                        description: Those after attempts in a row that got no driver
                          pod.
                        format: int64
                        type: integer
                      restarts:
                        description: All of them.
                        format: int64
                        type: integer
                    type: object
                  streak:
                    description: Failures since the last healthy run. The wait before
                      the next attempt grows with it.
                    format: int32
                    type: integer
                  submissionFailures:
                    description: Attempts in a row whose objects the cluster refused.
                    format: int32
                    type: integer
                  submissions:
                    description: Attempts begun since the last edit.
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
                description: The attempt before it, with its states.
                properties:
                  attemptInfo:
                    description: Its number, and the restarts that led to it.
                    properties:
                      failureRestartCounter:
                        description: Failures in a row.
                        format: int64
                        type: integer
                      id:
                        description: Counts from 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: Restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: Attempts in a row that got no driver pod.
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
                          description: The phase, the conditions and the containers'
                            states of the driver pod, as an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When it was entered.
                          type: string
                        message:
                          description: Why.
                          type: string
                      type: object
                    description: Its states, once it is over.
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      description: The state's name.
                      type: string
                    lastObservedDriverStatus:
                      description: The phase, the conditions and the containers' states
                        of the driver pod, as an attempt ended.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      description: When it was entered.
                      type: string
                    message:
                      description: Why.
                      type: string
                  type: object
                description: The states since the last restart, under numbers that
                  keep rising across restarts. A long history loses its middle.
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
              What to run. A change to applicationTolerations, cleanup, failurePolicy or a deadline applies at once, and any other
              to the next attempt.
            properties:
              activeDeadlineSeconds:
                description: Fails the job for good that many seconds after its first
                  attempt began. An edit or a suspension starts the count anew.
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
                        description: From then until the whole pod is ready.
                        format: int64
                        type: integer
                      driverStartTimeoutMillis:
                        description: From the driver pod's creation until Spark's
                          container is ready.
                        format: int64
                        type: integer
                      executorStartTimeoutMillis:
                        description: From then until the first executor is ready,
                          and from that until initExecutors are.
                        format: int64
                        type: integer
                      forceTerminationGracePeriodMillis:
                        description: The longest that a driver gets to stop in when
                          Stoker deletes it. The default is 300000.
                        format: int64
                        type: integer
                      terminationRequeuePeriodMillis:
                        description: 'It has no effect: Stoker sees a pod go, and
                          need not poll for that.'
                        format: int64
                        type: integer
                    type: object
                  instanceConfig:
                    description: How many ready executors count as healthy. None of
                      these starts any.
                    properties:
                      initExecutors:
                        description: How many the job needs to count as started. With
                          0, it is healthy as soon as its driver is ready.
                        format: int32
                        type: integer
                      maxExecutors:
                        description: How many make its full capacity, without dynamic
                          allocation.
                        format: int32
                        type: integer
                      minExecutors:
                        description: How many it needs from then on.
                        format: int32
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    description: For how many milliseconds it is kept then. Below
                      0 is for ever.
                    format: int64
                    type: integer
                  resourceRetainPolicy:
                    description: |-
                      When the last attempt's driver is kept, with its logs: Always, OnFailure or Never. spec.cleanup wins over it.
                      Unset follows the operator's settings, and else means Never.
                    enum:
                    - Always
                    - Never
                    - OnFailure
                    type: string
                  restartConfig:
                    description: When the job runs again.
                    properties:
                      maxRestartAttempts:
                        description: The most restarts, whatever their cause. The
                          default is 3.
                        format: int64
                        type: integer
                      maxRestartOnFailure:
                        description: The most restarts after failures in a row.
                        format: int64
                        type: integer
                      maxRestartOnSchedulingFailure:
                        description: The most restarts after attempts in a row that
                          got no driver pod. For those it stands in place of maxRestartOnFailure.
                        format: int64
                        type: integer
                      restartBackoffMillis:
                        description: The wait before a restart, in milliseconds. The
                          default is 30000, and the least is 1000.
                        format: int64
                        type: integer
                      restartBackoffMillisForFailure:
                        description: The wait after a failure.
                        format: int64
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        description: The wait after an attempt that got no driver
                          pod.
                        format: int64
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        description: An attempt that lasts that many milliseconds
                          starts the counts anew. Below 0 is never.
                        format: int64
                        type: integer
                      restartPolicy:
                        description: Never, which is the default; Always; OnFailure;
                          or OnInfrastructureFailure, for a job that got no driver
                          or no executors in time.
                        enum:
                        - Always
                        - Never
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    description: Deletes this resource that many milliseconds after
                      the job has ended. Below 0 is never.
                    format: int64
                    type: integer
                type: object
              cleanup:
                description: How long the driver, its logs and all else that was made
                  for the run outlive it. This resource itself stays.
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
              configMapSpecs:
                description: ConfigMaps to create with each attempt. Only a pod template
                  mounts them.
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: Its annotations.
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      description: Its files.
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      description: Its labels.
                      type: object
                    name:
                      description: Its name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              deploymentMode:
                description: ClusterMode, which is the default. ClientMode is refused.
                enum:
                - ClientMode
                - ClusterMode
                type: string
              driverArgs:
                description: The job's arguments. Each is passed as it stands.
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
                    description: The pod to start from.
                    properties:
                      metadata:
                        description: Its labels and annotations.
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
                    description: The pod to start from.
                    properties:
                      metadata:
                        description: Its labels and annotations.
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
                description: Which failures of the driver use up a retry, which use
                  none, and which end the job at once.
                properties:
                  maxDisruptions:
                    description: How many evictions, preemptions and lost nodes use
                      no retry. Further ones count as failures. The default is 10.
                    format: int32
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number that is 0 or more, such as 10
                      rule: self >= 0
                  rules:
                    description: The first rule that matches a failed driver decides.
                      With none, a disruption uses no retry and any other failure
                      does.
                    items:
                      properties:
                        action:
                          description: Ignore runs the job again at no cost, whatever
                            the restart policy. Count uses up a retry. FailJob ends
                            the job.
                          type: string
                        onExitCodes:
                          description: Matches by a container's exit code.
                          properties:
                            containerName:
                              description: The container to look at. By default Spark's,
                                or the init container that kept it from starting.
                              type: string
                            operator:
                              description: In or NotIn.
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
                                description: Its status. The default is True.
                                type: string
                              type:
                                description: Its type, such as DisruptionTarget. That
                                  one matches only if the disruption is what ended
                                  the driver.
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
                description: Files for the working folder of the driver and the executors,
                  with commas between them.
                type: string
              jars:
                description: The job's jar, and after it any further jars, with commas
                  between them.
                type: string
              mainClass:
                description: The class to run. With no jars, it must be on the image's
                  class path.
                type: string
              proxyUser:
                description: The user that the job acts as towards Hadoop.
                type: string
              pyFiles:
                description: The job's Python script, and after it any files that
                  it imports, with commas between them.
                type: string
              runtimeVersions:
                description: The versions in the image.
                properties:
                  jdkVersion:
                    description: The version of Java. It is only a note.
                    type: string
                  scalaVersion:
                    description: The version of Scala. It is only a note.
                    type: string
                  sparkVersion:
                    description: The version of Spark, such as 4.1.2. It stands for
                      {{SPARK_VERSION}} in the name of an image.
                    type: string
                required:
                - sparkVersion
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the account that Stoker generates for
                  a job that names none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties, which also give the image, the sizes
                  and the account.
                type: object
              sparkRFiles:
                description: The job's R script.
                type: string
              startDeadlineSeconds:
                description: Fails an attempt whose Spark has not started that many
                  seconds after it began. The restart policy applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              suspend:
                description: While true, no attempt begins. One that has a driver
                  runs on.
                type: boolean
            required:
            - runtimeVersions
            type: object
          status:
            description: How the job is doing.
            properties:
              attempts:
                description: The ten newest attempts, oldest first.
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
              conditions:
                description: |-
                  Ready, Reconciling and Stalled, as kstatus reads them; Complete, Failed and Finished once the job has
                  ended; SpecWarnings while the spec holds something that has no effect or a surprising one;
                  PermissionsMissing while the driver's account lacks something; ExecutorsDegraded while executors
                  cannot start or keep failing; and EditPending while an edit waits for another attempt.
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
                description: The attempt that runs, or comes next.
                properties:
                  attemptInfo:
                    description: Its number, and the restarts that led to it.
                    properties:
                      failureRestartCounter:
                        description: Failures in a row.
                        format: int64
                        type: integer
                      id:
                        description: Counts from 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: Restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: Attempts in a row that got no driver pod.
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
                          description: The phase, the conditions and the containers'
                            states of the driver pod, as an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When it was entered.
                          type: string
                        message:
                          description: Why.
                          type: string
                      type: object
                    description: Its states, once it is over.
                    type: object
                type: object
              currentState:
                description: The newest state.
                properties:
                  currentStateSummary:
                    description: The state's name.
                    type: string
                  lastObservedDriverStatus:
                    description: The phase, the conditions and the containers' states
                      of the driver pod, as an attempt ended.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    description: When it was entered.
                    type: string
                  message:
                    description: Why.
                    type: string
                type: object
              executorCounts:
                description: How many executors the newest attempt has and has had.
                properties:
                  completed:
                    description: Those that have ended with no sign of failure.
                    format: int32
                    type: integer
                  failed:
                    description: Those that have failed.
                    format: int32
                    type: integer
                  lastFailure:
                    description: How the last one failed.
                    type: string
                  lastFailureTime:
                    description: When that was seen.
                    format: date-time
                    type: string
                  pending:
                    description: Those that wait to start.
                    format: int32
                    type: integer
                  recentFailures:
                    description: Those that failed up to the last failure, with no
                      gap of ten minutes between them.
                    format: int32
                    type: integer
                  running:
                    description: Those that run.
                    format: int32
                    type: integer
                type: object
              executorState:
                additionalProperties:
                  type: string
                description: 'The state of each executor, by pod name: all live ones,
                  and the newest of those that have ended.'
                type: object
              lifecycle:
                description: Stoker's own record of where the job stands.
                properties:
                  activeSince:
                    description: When the first attempt since the last edit or suspension
                      began. activeDeadlineSeconds counts from here.
                    format: date-time
                    type: string
                  cleanedAttempt:
                    description: The saved logs of all attempts up to this number
                      are removed too.
                    format: int32
                    type: integer
                  cleanupTime:
                    description: When the objects of the finished job are removed.
                      Unset means never.
                    format: date-time
                    type: string
                  clearedAttempt:
                    description: The objects of all attempts up to this number are
                      removed.
                    format: int32
                    type: integer
                  coreFingerprint:
                    description: The same but for where executors are placed, while
                      an edit of that alone reruns nothing.
                    type: string
                  disruptions:
                    description: Evictions, preemptions and lost nodes since the last
                      edit that have used none.
                    format: int32
                    type: integer
                  executions:
                    description: Attempts since the last edit that got a driver pod.
                    format: int32
                    type: integer
                  failures:
                    description: Failures since the last edit that have used up a
                      retry.
                    format: int32
                    type: integer
                  fingerprint:
                    description: Identifies the spec that is in effect. A spec with
                      another fingerprint is an edit.
                    type: string
                  finishTime:
                    description: When the job ended for good.
                    format: date-time
                    type: string
                  message:
                    description: The reason in a sentence.
                    type: string
                  nextAttemptTime:
                    description: When the next attempt is due.
                    format: date-time
                    type: string
                  phase:
                    description: The step of its life that the job is in.
                    type: string
                  reason:
                    description: Why it is in that phase, or what it waits for, as
                      a stable CamelCase word.
                    type: string
                  refusedEdit:
                    description: The fingerprint of an edit that cannot work, which
                      a running job has passed over.
                    type: string
                  restartCounts:
                    description: What counts against the limits of a job that has
                      several.
                    properties:
                      failures:
                        description: Those after failures in a row.
                        format: int64
                        type: integer
                      notSubmitted:
                        description: Those after attempts in a row that got no driver
                          pod.
                        format: int64
                        type: integer
                      restarts:
                        description: All of them.
                        format: int64
                        type: integer
                    type: object
                  streak:
                    description: Failures since the last healthy run. The wait before
                      the next attempt grows with it.
                    format: int32
                    type: integer
                  submissionFailures:
                    description: Attempts in a row whose objects the cluster refused.
                    format: int32
                    type: integer
                  submissions:
                    description: Attempts begun since the last edit.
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
                description: The attempt before it, with its states.
                properties:
                  attemptInfo:
                    description: Its number, and the restarts that led to it.
                    properties:
                      failureRestartCounter:
                        description: Failures in a row.
                        format: int64
                        type: integer
                      id:
                        description: Counts from 0.
                        format: int64
                        type: integer
                      restartCounter:
                        description: Restarts that count against maxRestartAttempts.
                        format: int64
                        type: integer
                      schedulingFailureRestartCounter:
                        description: Attempts in a row that got no driver pod.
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
                          description: The phase, the conditions and the containers'
                            states of the driver pod, as an attempt ended.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          description: When it was entered.
                          type: string
                        message:
                          description: Why.
                          type: string
                      type: object
                    description: Its states, once it is over.
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      description: The state's name.
                      type: string
                    lastObservedDriverStatus:
                      description: The phase, the conditions and the containers' states
                        of the driver pod, as an attempt ended.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      description: When it was entered.
                      type: string
                    message:
                      description: Why.
                      type: string
                  type: object
                description: The states since the last restart, under numbers that
                  keep rising across restarts. A long history loses its middle.
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
