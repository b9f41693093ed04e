# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: stackable
  name: sparkapptemplates.spark.stackable.tech
spec:
  group: spark.stackable.tech
  names:
    categories:
    - stoker
    kind: SparkApplicationTemplate
    listKind: SparkApplicationTemplateList
    plural: sparkapptemplates
    shortNames:
    - sparkapptemplate
    singular: sparkapplicationtemplate
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: SparkApplicationTemplate holds defaults for the SparkApplications
          in its namespace that name it in an annotation.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: |-
              Defaults for an application's spec. The application's values override them, and lists such as args and env are
              joined.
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
        required:
        - spec
        type: object
    served: true
    storage: true
