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
            description: The cluster to run. A change is rolled out.
            properties:
              clusterTolerations:
                description: How many workers there are.
                properties:
                  instanceConfig:
                    description: The numbers of workers.
                    properties:
                      initWorkers:
                        description: How many to start with.
                        format: int32
                        type: integer
                      maxWorkers:
                        description: The most. Above minWorkers, the workers get an
                          autoscaler.
                        format: int32
                        type: integer
                      minWorkers:
                        description: The fewest. With 1 or more, the workers get a
                          disruption budget.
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
                description: The master's objects.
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
                    description: A StatefulSetSpec. Its container named master, or
                      worker, runs Spark.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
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
                  pods that name none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties for the master and the workers. spark.kubernetes.container.image
                  names their image.
                type: object
              suspend:
                description: While true, the cluster has no objects.
                type: boolean
              workerSpec:
                description: The workers' objects.
                properties:
                  horizontalPodAutoscalerSpec:
                    description: A HorizontalPodAutoscalerSpec, for its metrics and
                      behavior. By default the workers aim at 30% of the CPU that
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
                    description: A StatefulSetSpec. Its container named master, or
                      worker, runs Spark.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - clusterTolerations
            - runtimeVersions
            type: object
          status:
            description: How the cluster is doing.
            properties:
              conditions:
                description: |-
                  Ready, Reconciling and Stalled, as kstatus reads them, and SpecWarnings while the spec holds something that has
                  no effect or a surprising one.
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
            description: The cluster to run. A change is rolled out.
            properties:
              clusterTolerations:
                description: How many workers there are.
                properties:
                  instanceConfig:
                    description: The numbers of workers.
                    properties:
                      initWorkers:
                        description: How many to start with.
                        format: int32
                        type: integer
                      maxWorkers:
                        description: The most. Above minWorkers, the workers get an
                          autoscaler.
                        format: int32
                        type: integer
                      minWorkers:
                        description: The fewest. With 1 or more, the workers get a
                          disruption budget.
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
                description: The master's objects.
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
                    description: A StatefulSetSpec. Its container named master, or
                      worker, runs Spark.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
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
                  pods that name none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties for the master and the workers. spark.kubernetes.container.image
                  names their image.
                type: object
              suspend:
                description: While true, the cluster has no objects.
                type: boolean
              workerSpec:
                description: The workers' objects.
                properties:
                  horizontalPodAutoscalerSpec:
                    description: A HorizontalPodAutoscalerSpec, for its metrics and
                      behavior. By default the workers aim at 30% of the CPU that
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
                    description: A StatefulSetSpec. Its container named master, or
                      worker, runs Spark.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - clusterTolerations
            - runtimeVersions
            type: object
          status:
            description: How the cluster is doing.
            properties:
              conditions:
                description: |-
                  Ready, Reconciling and Stalled, as kstatus reads them, and SpecWarnings while the spec holds something that has
                  no effect or a surprising one.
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
