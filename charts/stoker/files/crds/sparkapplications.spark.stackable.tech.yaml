# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: stackable
  name: sparkapplications.spark.stackable.tech
spec:
  group: spark.stackable.tech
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
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1alpha1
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
              What to run. A change to cleanup, failurePolicy, a deadline or retryOnFailureCount applies at once. Any other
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
              args:
                description: The job's arguments. They are split into words as a shell
                  would split them, and no shell runs them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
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
              deps:
                description: The dependencies that are downloaded before the job starts.
                properties:
                  excludePackages:
                    description: Packages to exclude while resolving packages, as
                      group:artifact.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  packages:
                    description: Maven coordinates of jars.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  repositories:
                    description: Further Maven repositories.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  requirements:
                    description: Python packages, which pip installs in each pod before
                      Spark starts.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              driver:
                description: The driver's pod.
                properties:
                  cliOverrides:
                    additionalProperties:
                      type: string
                    description: Has no effect.
                    type: object
                  config:
                    description: The pod's resources, placement, mounts and logging.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: The pod's node affinity.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: Node labels that the pod requires.
                            type: object
                          podAffinity:
                            description: The pod's affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: The pod's anti-affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: The logging configuration.
                        properties:
                          containers:
                            description: The logging settings of each container. Only
                              those of the Spark container have an effect.
                            properties:
                              job:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark:
                                description: The settings for the Spark container
                                  of a driver, an executor or a Connect server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-history:
                                description: The settings for the container of a history
                                  server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: Causes a warning, because Stoker runs no
                              Vector agent.
                            type: boolean
                        type: object
                      requestedSecretLifetime:
                        description: How long a certificate from Stackable's secret
                          operator lasts, such as 1d.
                        type: string
                      resources:
                        description: The CPU and memory of each pod.
                        properties:
                          cpu:
                            description: The pod's CPU request and limit.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU limit. Rounded up, it is also
                                  the number of cores that Spark uses. The default
                                  is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: The pod's memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total memory, including the
                                  JVM's heap. The default is 1Gi, or 512Mi for a history
                                  server.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: An empty object, with no settings.
                                type: object
                            type: object
                          storage:
                            description: An empty object, with no settings.
                            type: object
                        type: object
                      volumeMounts:
                        description: The mounts of Spark's container.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  configOverrides:
                    description: Entries of configuration files.
                    properties:
                      metrics.properties:
                        additionalProperties:
                          type: string
                        description: The configuration of Spark's metrics.
                        type: object
                      security.properties:
                        additionalProperties:
                          type: string
                        description: The JVM's security properties.
                        type: object
                      spark-defaults.conf:
                        additionalProperties:
                          type: string
                        description: Spark properties.
                        type: object
                      spark-env.sh:
                        additionalProperties:
                          type: string
                        description: Variables that the pod's shell exports before
                          Spark starts. Each value is put in double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Environment variables for the Spark container. They
                      override all others.
                    type: object
                  jvmArgumentOverrides:
                    description: Changes to the JVM's options.
                    properties:
                      add:
                        description: Options to add.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      remove:
                        description: Options to remove from those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: Regular expressions for options to remove. Each
                          must match a whole option.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podOverrides:
                    description: A pod template that is merged in last. Containers
                      are matched by name.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              env:
                description: Environment variables for the driver and the executors.
                  If a name is repeated, the last entry applies.
                items:
                  properties:
                    name:
                      type: string
                    value:
                      type: string
                    valueFrom:
                      properties:
                        configMapKeyRef:
                          properties:
                            key:
                              type: string
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                        fieldRef:
                          properties:
                            apiVersion:
                              type: string
                            fieldPath:
                              type: string
                          required:
                          - fieldPath
                          type: object
                          x-kubernetes-map-type: atomic
                        fileKeyRef:
                          properties:
                            key:
                              type: string
                            optional:
                              default: false
                              type: boolean
                            path:
                              type: string
                            volumeName:
                              type: string
                          required:
                          - key
                          - path
                          - volumeName
                          type: object
                          x-kubernetes-map-type: atomic
                        resourceFieldRef:
                          properties:
                            containerName:
                              type: string
                            divisor:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            resource:
                              type: string
                          required:
                          - resource
                          type: object
                          x-kubernetes-map-type: atomic
                        secretKeyRef:
                          properties:
                            key:
                              type: string
                            name:
                              default: ""
                              type: string
                            optional:
                              type: boolean
                          required:
                          - key
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              executor:
                description: The executors' pods.
                properties:
                  cliOverrides:
                    additionalProperties:
                      type: string
                    description: Has no effect.
                    type: object
                  config:
                    description: The pod's resources, placement, mounts and logging.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: The pod's node affinity.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: Node labels that the pod requires.
                            type: object
                          podAffinity:
                            description: The pod's affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: The pod's anti-affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: The logging configuration.
                        properties:
                          containers:
                            description: The logging settings of each container. Only
                              those of the Spark container have an effect.
                            properties:
                              job:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark:
                                description: The settings for the Spark container
                                  of a driver, an executor or a Connect server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-history:
                                description: The settings for the container of a history
                                  server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: Causes a warning, because Stoker runs no
                              Vector agent.
                            type: boolean
                        type: object
                      requestedSecretLifetime:
                        description: How long a certificate from Stackable's secret
                          operator lasts, such as 1d.
                        type: string
                      resources:
                        description: The CPU and memory of each pod.
                        properties:
                          cpu:
                            description: The pod's CPU request and limit.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU limit. Rounded up, it is also
                                  the number of cores that Spark uses. The default
                                  is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: The pod's memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total memory, including the
                                  JVM's heap. The default is 1Gi, or 512Mi for a history
                                  server.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: An empty object, with no settings.
                                type: object
                            type: object
                          storage:
                            description: An empty object, with no settings.
                            type: object
                        type: object
                      volumeMounts:
                        description: The mounts of Spark's container.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  configOverrides:
                    description: Entries of configuration files.
                    properties:
                      metrics.properties:
                        additionalProperties:
                          type: string
                        description: The configuration of Spark's metrics.
                        type: object
                      security.properties:
                        additionalProperties:
                          type: string
                        description: The JVM's security properties.
                        type: object
                      spark-defaults.conf:
                        additionalProperties:
                          type: string
                        description: Spark properties.
                        type: object
                      spark-env.sh:
                        additionalProperties:
                          type: string
                        description: Variables that the pod's shell exports before
                          Spark starts. Each value is put in double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Environment variables for the Spark container. They
                      override all others.
                    type: object
                  jvmArgumentOverrides:
                    description: Changes to the JVM's options.
                    properties:
                      add:
                        description: Options to add.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      remove:
                        description: Options to remove from those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: Regular expressions for options to remove. Each
                          must match a whole option.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podOverrides:
                    description: A pod template that is merged in last. Containers
                      are matched by name.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: How many executors to run. The default is Spark's,
                      which is 2.
                    format: int32
                    type: integer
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
              image:
                description: An image whose folder /jobs is copied to /stackable/spark/jobs
                  before Spark starts.
                type: string
              job:
                description: Stoker runs no spark-submit pod, so only config.retryOnFailureCount
                  has an effect.
                properties:
                  cliOverrides:
                    additionalProperties:
                      type: string
                    description: Has no effect.
                    type: object
                  config:
                    description: Only retryOnFailureCount has an effect.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: The pod's node affinity.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: Node labels that the pod requires.
                            type: object
                          podAffinity:
                            description: The pod's affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: The pod's anti-affinity to other pods.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: The logging configuration.
                        properties:
                          containers:
                            description: The logging settings of each container. Only
                              those of the Spark container have an effect.
                            properties:
                              job:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark:
                                description: The settings for the Spark container
                                  of a driver, an executor or a Connect server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-history:
                                description: The settings for the container of a history
                                  server.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and causes a warning.
                                properties:
                                  console:
                                    description: The minimum level that is written
                                      to the pod's log.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  custom:
                                    description: Your own log4j configuration, which
                                      replaces the other fields.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: Causes a warning, because no log
                                      file is written.
                                    properties:
                                      level:
                                        description: TRACE, DEBUG, INFO, WARN, ERROR,
                                          FATAL or NONE. The default is INFO.
                                        enum:
                                        - TRACE
                                        - DEBUG
                                        - INFO
                                        - WARN
                                        - ERROR
                                        - FATAL
                                        - NONE
                                        - None
                                        type: string
                                    type: object
                                  loggers:
                                    additionalProperties:
                                      properties:
                                        level:
                                          description: TRACE, DEBUG, INFO, WARN, ERROR,
                                            FATAL or NONE. The default is INFO.
                                          enum:
                                          - TRACE
                                          - DEBUG
                                          - INFO
                                          - WARN
                                          - ERROR
                                          - FATAL
                                          - NONE
                                          - None
                                          type: string
                                      type: object
                                    description: The level of each logger. ROOT applies
                                      to all other loggers.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: Causes a warning, because Stoker runs no
                              Vector agent.
                            type: boolean
                        type: object
                      requestedSecretLifetime:
                        description: How long a certificate from Stackable's secret
                          operator lasts, such as 1d.
                        type: string
                      resources:
                        description: The CPU and memory of each pod.
                        properties:
                          cpu:
                            description: The pod's CPU request and limit.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU limit. Rounded up, it is also
                                  the number of cores that Spark uses. The default
                                  is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The CPU request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: The pod's memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total memory, including the
                                  JVM's heap. The default is 1Gi, or 512Mi for a history
                                  server.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: An empty object, with no settings.
                                type: object
                            type: object
                          storage:
                            description: An empty object, with no settings.
                            type: object
                        type: object
                      retryOnFailureCount:
                        description: How often a failed job is retried. The default
                          is 0.
                        format: int32
                        type: integer
                      volumeMounts:
                        description: The mounts of Spark's container.
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  configOverrides:
                    description: Entries of configuration files.
                    properties:
                      metrics.properties:
                        additionalProperties:
                          type: string
                        description: The configuration of Spark's metrics.
                        type: object
                      security.properties:
                        additionalProperties:
                          type: string
                        description: The JVM's security properties.
                        type: object
                      spark-defaults.conf:
                        additionalProperties:
                          type: string
                        description: Spark properties.
                        type: object
                      spark-env.sh:
                        additionalProperties:
                          type: string
                        description: Variables that the pod's shell exports before
                          Spark starts. Each value is put in double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Environment variables for the Spark container. They
                      override all others.
                    type: object
                  jvmArgumentOverrides:
                    description: Changes to the JVM's options.
                    properties:
                      add:
                        description: Options to add.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      remove:
                        description: Options to remove from those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: Regular expressions for options to remove. Each
                          must match a whole option.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podOverrides:
                    description: A pod template that is merged in last. Containers
                      are matched by name.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              logFileDirectory:
                description: Where the job writes its event log, for a SparkHistoryServer.
                properties:
                  customLogDirectory:
                    description: Any URL that Hadoop can open, such as file:///logs
                      on a volume.
                    type: string
                  s3:
                    description: A folder in a bucket.
                    properties:
                      bucket:
                        description: The bucket.
                        properties:
                          inline:
                            description: The bucket itself.
                            properties:
                              bucketName:
                                description: The bucket's name.
                                type: string
                              connection:
                                description: The bucket's endpoint.
                                properties:
                                  inline:
                                    description: The connection itself.
                                    properties:
                                      accessStyle:
                                        description: VirtualHosted, which is the default,
                                          or Path.
                                        enum:
                                        - Path
                                        - VirtualHosted
                                        type: string
                                      credentials:
                                        description: Where the keys accessKey and
                                          secretKey come from. Without this, access
                                          is anonymous.
                                        properties:
                                          scope:
                                            description: The scope by which Stackable's
                                              secret operator selects the secret.
                                            properties:
                                              listenerVolumes:
                                                description: Scopes the secret to
                                                  the listeners of these volumes.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              node:
                                                description: Scopes the secret to
                                                  the pod's node.
                                                type: boolean
                                              pod:
                                                description: Scopes the secret to
                                                  the pod.
                                                type: boolean
                                              services:
                                                description: Scopes the secret to
                                                  these Services.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            type: object
                                          secretClass:
                                            description: |-
                                              A SecretClass of Stackable's secret operator, or else the name of a Secret in this namespace. With the chart value
                                              stackable.findSecretsByLabel, it can also be the value of a Secret's label secrets.stackable.tech/class.
                                            type: string
                                        required:
                                        - secretClass
                                        type: object
                                      host:
                                        description: The endpoint's host, with no
                                          scheme and no port.
                                        type: string
                                      port:
                                        description: The endpoint's port. The default
                                          is 443 with tls, and 80 without.
                                        format: int32
                                        type: integer
                                      region:
                                        description: The endpoint's region.
                                        properties:
                                          name:
                                            description: The region's name. The default
                                              is us-east-1.
                                            type: string
                                        type: object
                                      tls:
                                        description: If this is set the scheme is
                                          https, and otherwise http, whatever the
                                          port.
                                        properties:
                                          verification:
                                            description: How the certificate is verified.
                                              Set either none or server.
                                            properties:
                                              none:
                                                description: Is rejected, because
                                                  Hadoop always verifies the certificate.
                                                type: object
                                              server:
                                                description: Verifies the endpoint's
                                                  certificate.
                                                properties:
                                                  caCert:
                                                    description: The trusted CA certificates.
                                                      Set either webPki or secretClass.
                                                    properties:
                                                      secretClass:
                                                        description: Trusts the CA
                                                          certificate in the key ca.crt
                                                          of this secret class, in
                                                          addition to those of the
                                                          image.
                                                        type: string
                                                      webPki:
                                                        description: Trusts the CA
                                                          certificates of the image.
                                                        type: object
                                                    type: object
                                                required:
                                                - caCert
                                                type: object
                                            type: object
                                        required:
                                        - verification
                                        type: object
                                    required:
                                    - host
                                    type: object
                                  reference:
                                    description: The name of an S3Connection in this
                                      namespace.
                                    type: string
                                type: object
                            required:
                            - bucketName
                            - connection
                            type: object
                          reference:
                            description: The name of an S3Bucket in this namespace.
                            type: string
                        type: object
                      prefix:
                        description: The folder's path, such as eventlogs/.
                        type: string
                    required:
                    - bucket
                    - prefix
                    type: object
                type: object
              mainApplicationFile:
                description: The jar or script to run, such as local:///stackable/spark/jobs/report.py
                  or a URL.
                type: string
              mainClass:
                description: The class to run, of a Java or Scala job.
                type: string
              mode:
                description: Where the driver runs. It always runs in a pod of its
                  own, so client gives a warning.
                enum:
                - cluster
                - client
                type: string
              s3connection:
                description: The S3 endpoint for the job's s3a:// paths.
                properties:
                  inline:
                    description: The connection itself.
                    properties:
                      accessStyle:
                        description: VirtualHosted, which is the default, or Path.
                        enum:
                        - Path
                        - VirtualHosted
                        type: string
                      credentials:
                        description: Where the keys accessKey and secretKey come from.
                          Without this, access is anonymous.
                        properties:
                          scope:
                            description: The scope by which Stackable's secret operator
                              selects the secret.
                            properties:
                              listenerVolumes:
                                description: Scopes the secret to the listeners of
                                  these volumes.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              node:
                                description: Scopes the secret to the pod's node.
                                type: boolean
                              pod:
                                description: Scopes the secret to the pod.
                                type: boolean
                              services:
                                description: Scopes the secret to these Services.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          secretClass:
                            description: |-
                              A SecretClass of Stackable's secret operator, or else the name of a Secret in this namespace. With the chart value
                              stackable.findSecretsByLabel, it can also be the value of a Secret's label secrets.stackable.tech/class.
                            type: string
                        required:
                        - secretClass
                        type: object
                      host:
                        description: The endpoint's host, with no scheme and no port.
                        type: string
                      port:
                        description: The endpoint's port. The default is 443 with
                          tls, and 80 without.
                        format: int32
                        type: integer
                      region:
                        description: The endpoint's region.
                        properties:
                          name:
                            description: The region's name. The default is us-east-1.
                            type: string
                        type: object
                      tls:
                        description: If this is set the scheme is https, and otherwise
                          http, whatever the port.
                        properties:
                          verification:
                            description: How the certificate is verified. Set either
                              none or server.
                            properties:
                              none:
                                description: Is rejected, because Hadoop always verifies
                                  the certificate.
                                type: object
                              server:
                                description: Verifies the endpoint's certificate.
                                properties:
                                  caCert:
                                    description: The trusted CA certificates. Set
                                      either webPki or secretClass.
                                    properties:
                                      secretClass:
                                        description: Trusts the CA certificate in
                                          the key ca.crt of this secret class, in
                                          addition to those of the image.
                                        type: string
                                      webPki:
                                        description: Trusts the CA certificates of
                                          the image.
                                        type: object
                                    type: object
                                required:
                                - caCert
                                type: object
                            type: object
                        required:
                        - verification
                        type: object
                    required:
                    - host
                    type: object
                  reference:
                    description: The name of an S3Connection in this namespace.
                    type: string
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
                description: Spark properties. Each overrides the value that Stoker
                  would set for its key.
                type: object
              sparkImage:
                description: The image with Spark, for the driver and the executors.
                properties:
                  custom:
                    description: |-
                      The full name of a custom image, in Stackable's layout or Apache Spark's. If unset, Stackable's own image is
                      used.
                    type: string
                  productVersion:
                    description: The version of Spark, such as 4.1.1.
                    type: string
                  pullPolicy:
                    description: Always, which is the default, IfNotPresent or Never.
                    enum:
                    - IfNotPresent
                    - Always
                    - Never
                    type: string
                  pullSecrets:
                    description: The Secrets to pull the image with.
                    items:
                      properties:
                        name:
                          description: The Secret's name.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  repo:
                    description: A mirror of Stackable's images.
                    type: string
                  stackableVersion:
                    description: The Stackable release whose image is used. The default
                      is a setting of the operator.
                    type: string
                type: object
              startDeadlineSeconds:
                description: Fails an attempt if Spark has not started within this
                  many seconds. The restart policy then applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              vectorAggregatorConfigMapName:
                description: Has no effect, because Stoker runs no Vector agent.
                type: string
              volumes:
                description: Volumes for the driver and the executors. If a name is
                  repeated, the last entry applies.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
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
              inherited:
                description: |-
                  The templates' settings for cleanup, retries and deadlines. This copy still applies if a template changes or is
                  deleted.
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
                  cleanup:
                    description: How long the driver, its logs and the run's other
                      objects are kept after the job ends. This resource stays.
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
                        - message: write whole numbers of d, h, m, s and ms in that
                            order, such as 10m or 15d2h; or 0; or never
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
                        - message: write whole numbers of d, h, m, s and ms in that
                            order, such as 10m or 15d2h; or 0; or never
                          rule: 'type(self) == int ? self == 0 : self != '''' && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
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
                        description: Gives the retry after an out-of-memory failure
                          more of the memory that ran out. The spec stays as it is.
                        properties:
                          maxMemory:
                            description: |-
                              The most memory that one pod may grow to, with its overhead and its sidecars, such as 16g or 16Gi. At this size,
                              executors run fewer tasks at once, and after that the job fails.
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: write a size with its unit, such as 16g or
                                16Gi
                              rule: self.matches('^ *([0-9]+[.]?[0-9]*|[.][0-9]+)
                                ?[kmgtpKMGTP][iI]?[bB]? *$')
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
                                  description: In matches the listed exit codes, and
                                    NotIn matches all others.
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
                                  codes, with no 0 under In, as in {operator: In,
                                  values: [42]}'
                                rule: has(self.operator) && self.operator in ['In',
                                  'NotIn'] && has(self.values) && size(self.values)
                                  > 0 && !(self.operator == 'In' && 0 in self.values)
                            onPodConditions:
                              description: Matches if the driver pod has any of these
                                conditions.
                              items:
                                properties:
                                  status:
                                    description: The condition's status. The default
                                      is True.
                                    type: string
                                  type:
                                    description: The condition's type. DisruptionTarget
                                      matches only if the disruption is what ended
                                      the driver.
                                    type: string
                                type: object
                                x-kubernetes-validations:
                                - message: 'give a type, and True, False, Unknown
                                    or no status, as in {type: DisruptionTarget}'
                                  rule: has(self.type) && size(self.type) > 0 && (!has(self.status)
                                    || self.status in ['True', 'False', 'Unknown'])
                              maxItems: 20
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-validations:
                          - message: 'action must be Ignore, Count or FailJob, as
                              in {action: FailJob, onExitCodes: {operator: In, values:
                              [42]}}'
                            rule: has(self.action) && self.action in ['Ignore', 'Count',
                              'FailJob']
                          - message: 'give either onExitCodes or onPodConditions,
                              as in {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}'
                            rule: has(self.onExitCodes) != (has(self.onPodConditions)
                              && size(self.onPodConditions) > 0)
                        maxItems: 20
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  retryOnFailureCount:
                    description: How often a failed job is retried.
                    format: int32
                    type: integer
                  sidecarGracePeriodSeconds:
                    description: |-
                      Stops the driver's sidecars this many seconds after Spark ends. By default, a sidecar that the manifest declares
                      may run until it finishes.
                    format: int64
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number of seconds that is 0 or more, such as
                        120
                      rule: self >= 0
                  startDeadlineSeconds:
                    description: Fails an attempt if Spark has not started within
                      this many seconds. The restart policy then applies.
                    format: int64
                    type: integer
                    x-kubernetes-validations:
                    - message: write a number of seconds above 0, such as 600
                      rule: self > 0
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
              phase:
                description: 'Pending, Running, Succeeded or Failed. The last two
                  are final: a job that waits for a retry is Pending.'
                type: string
              resolvedTemplateRef:
                description: The templates that the job was started from.
                items:
                  properties:
                    name:
                      description: The template's name.
                      type: string
                    uid:
                      description: The template's UID.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
