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
            description: The server to run. A change replaces its pod, but for one
              to server.service or startDeadlineSeconds.
            properties:
              deps:
                description: What the server fetches as it starts.
                properties:
                  archives:
                    description: 'Archives to unpack in the working directory; #name
                      after one names its folder.'
                    items:
                      type: string
                    type: array
                  excludePackages:
                    description: Packages to leave out while resolving those, as group:artifact.
                    items:
                      type: string
                    type: array
                  files:
                    description: Files for the working directory of both roles.
                    items:
                      type: string
                    type: array
                  jars:
                    description: Jars for the class path of both roles.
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
                    description: Switches dynamic allocation on. The other fields
                      count only then.
                    type: boolean
                  initialExecutors:
                    description: Executors to start with.
                    format: int32
                    type: integer
                  maxExecutors:
                    description: The most executors to run.
                    format: int32
                    type: integer
                  minExecutors:
                    description: The fewest executors to keep.
                    format: int32
                    type: integer
                  shuffleTrackingEnabled:
                    description: Keeps an idle executor while it holds shuffle data
                      that is still needed. The default is true.
                    type: boolean
                  shuffleTrackingTimeout:
                    description: Milliseconds after which such an executor is removed
                      all the same.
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
                    description: The most CPU that each pod may use.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  coreRequest:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU that each pod requests, such as 500m. The
                      default is its cores.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  cores:
                    description: The cores that Spark counts on. The default is 1.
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
                        description: How many each pod gets.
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
              hadoopConf:
                additionalProperties:
                  type: string
                description: Hadoop properties. A key that lacks spark.hadoop. before
                  it gets that.
                type: object
              image:
                description: The image of a role whose template names none.
                type: string
              server:
                description: The server's pod and Service.
                properties:
                  coreLimit:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The most CPU that each pod may use.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  coreRequest:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU that each pod requests, such as 500m. The
                      default is its cores.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  cores:
                    description: The cores that Spark counts on. The default is 1.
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
                        description: How many each pod gets.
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
                    description: The Service to start from. Stoker sets its ports,
                      and adds to its selector.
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
                description: Annotations for the account that Stoker generates for
                  a server that names none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. A typed field wins over the property
                  that it stands for.
                type: object
              sparkVersion:
                description: The version of Spark in the image, such as 4.1.2.
                type: string
              startDeadlineSeconds:
                description: Replaces a server whose Spark has not started that many
                  seconds after its attempt began.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
            type: object
          status:
            description: How the server is doing.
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
              server:
                description: Where to find the server.
                properties:
                  podIp:
                    description: The address of that pod.
                    type: string
                  podName:
                    description: The name of its pod.
                    type: string
                  serviceName:
                    description: The name of its Service.
                    type: string
                type: object
              startTime:
                description: When the first attempt since the last edit began.
                format: date-time
                type: string
              state:
                description: Provisioning until a pod runs; Ready or NotReady, as
                  it takes connections or not; Failed while the spec cannot work.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
