# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: apache
  name: sparkclusters.spark.apache.org
spec:
  group: spark.apache.org
  names:
    categories:
    - stoker
    kind: SparkCluster
    listKind: SparkClusterList
    plural: sparkclusters
    shortNames:
    - sparkcluster
    singular: sparkcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: 'SparkCluster is a standalone Spark cluster: a master and its
          workers.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The cluster to run. A change is rolled out to its pods.
            properties:
              clusterTolerations:
                description: The size of the cluster.
                properties:
                  instanceConfig:
                    description: The initial, minimum and maximum number of workers.
                    properties:
                      initWorkers:
                        description: The initial number of workers.
                        format: int32
                        type: integer
                      maxWorkers:
                        description: The maximum number of workers. If it exceeds
                          minWorkers, the workers get a HorizontalPodAutoscaler.
                        format: int32
                        type: integer
                      minWorkers:
                        description: The minimum number of workers. If it is 1 or
                          more, the workers get a PodDisruptionBudget.
                        format: int32
                        type: integer
                    required:
                    - initWorkers
                    - maxWorkers
                    - minWorkers
                    type: object
                required:
                - instanceConfig
                type: object
              masterSpec:
                description: The master's StatefulSet and Service.
                properties:
                  serviceMetadata:
                    description: The labels and annotations of the Service.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    description: A ServiceSpec. The Service is always headless.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    description: The labels and annotations of the StatefulSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    description: A StatefulSetSpec. Spark runs in the container named
                      master or worker.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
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
                  if the pods name none, for example to attach a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties for the master and the workers. spark.kubernetes.container.image
                  names their image.
                type: object
              suspend:
                description: While true, Stoker deletes the cluster's objects and
                  creates none.
                type: boolean
              workerSpec:
                description: The workers' StatefulSet, Service and HorizontalPodAutoscaler.
                properties:
                  horizontalPodAutoscalerSpec:
                    description: |-
                      A HorizontalPodAutoscalerSpec, for its metrics and behavior. By default the workers aim at 30% of the CPU that
                      they request.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceMetadata:
                    description: The labels and annotations of the Service.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    description: A ServiceSpec. The Service is always headless.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    description: The labels and annotations of the StatefulSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    description: A StatefulSetSpec. Spark runs in the container named
                      master or worker.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - clusterTolerations
            - runtimeVersions
            type: object
          status:
            description: The observed state of the cluster.
            properties:
              conditions:
                description: |-
                  Ready, Reconciling and Stalled follow the kstatus conventions. SpecWarnings reports fields with no effect or a
                  surprising one.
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
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'SparkCluster is a standalone Spark cluster: a master and its
          workers.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The cluster to run. A change is rolled out to its pods.
            properties:
              clusterTolerations:
                description: The size of the cluster.
                properties:
                  instanceConfig:
                    description: The initial, minimum and maximum number of workers.
                    properties:
                      initWorkers:
                        description: The initial number of workers.
                        format: int32
                        type: integer
                      maxWorkers:
                        description: The maximum number of workers. If it exceeds
                          minWorkers, the workers get a HorizontalPodAutoscaler.
                        format: int32
                        type: integer
                      minWorkers:
                        description: The minimum number of workers. If it is 1 or
                          more, the workers get a PodDisruptionBudget.
                        format: int32
                        type: integer
                    required:
                    - initWorkers
                    - maxWorkers
                    - minWorkers
                    type: object
                required:
                - instanceConfig
                type: object
              masterSpec:
                description: The master's StatefulSet and Service.
                properties:
                  serviceMetadata:
                    description: The labels and annotations of the Service.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    description: A ServiceSpec. The Service is always headless.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    description: The labels and annotations of the StatefulSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    description: A StatefulSetSpec. Spark runs in the container named
                      master or worker.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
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
                  if the pods name none, for example to attach a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties for the master and the workers. spark.kubernetes.container.image
                  names their image.
                type: object
              suspend:
                description: While true, Stoker deletes the cluster's objects and
                  creates none.
                type: boolean
              workerSpec:
                description: The workers' StatefulSet, Service and HorizontalPodAutoscaler.
                properties:
                  horizontalPodAutoscalerSpec:
                    description: |-
                      A HorizontalPodAutoscalerSpec, for its metrics and behavior. By default the workers aim at 30% of the CPU that
                      they request.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceMetadata:
                    description: The labels and annotations of the Service.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    description: A ServiceSpec. The Service is always headless.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    description: The labels and annotations of the StatefulSet.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    description: A StatefulSetSpec. Spark runs in the container named
                      master or worker.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - clusterTolerations
            - runtimeVersions
            type: object
          status:
            description: The observed state of the cluster.
            properties:
              conditions:
                description: |-
                  Ready, Reconciling and Stalled follow the kstatus conventions. SpecWarnings reports fields with no effect or a
                  surprising one.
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
