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
        description: SparkApplicationTemplate holds settings for the applications
          of its namespace whose annotations name it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What lies under an application's own spec. The application
              wins, and lists such as args and env are joined.
            properties:
              activeDeadlineSeconds:
                description: Fails the job for good that many seconds after its first
                  attempt began. An edit or a suspension starts the count anew.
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
              deps:
                description: What is fetched before the job starts.
                properties:
                  excludePackages:
                    description: Jars to leave out of those, as group:artifact.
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
                    description: It has no effect.
                    type: object
                  config:
                    description: Its resources, placement, mounts and logging.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: As in a pod.
                            type: object
                          podAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: What is logged.
                        properties:
                          containers:
                            description: The settings of each container. Only those
                              of Spark's have an effect.
                            properties:
                              job:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark:
                                description: That of a driver, an executor or a Connect
                                  server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-history:
                                description: That of a history server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: 'It gives a warning: Stoker runs no Vector
                              agent.'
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
                            description: Its CPU.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The limit. Rounded up, it is the number
                                  of cores that Spark counts on. The default is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: Its memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total, of which the JVM's heap
                                  is a part. The default is 1Gi, and for a history
                                  server 512Mi.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: It has no fields.
                                type: object
                            type: object
                          storage:
                            description: It has no fields.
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
                          Spark starts. Each value stands between double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Variables of Spark's container. They win over all
                      others.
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
                        description: Options to take out of those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: The same, as patterns that match a whole option.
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
                description: Variables for the driver and the executors. The last
                  of a name wins.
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
                    description: It has no effect.
                    type: object
                  config:
                    description: Its resources, placement, mounts and logging.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: As in a pod.
                            type: object
                          podAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: What is logged.
                        properties:
                          containers:
                            description: The settings of each container. Only those
                              of Spark's have an effect.
                            properties:
                              job:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark:
                                description: That of a driver, an executor or a Connect
                                  server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-history:
                                description: That of a history server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: 'It gives a warning: Stoker runs no Vector
                              agent.'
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
                            description: Its CPU.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The limit. Rounded up, it is the number
                                  of cores that Spark counts on. The default is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: Its memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total, of which the JVM's heap
                                  is a part. The default is 1Gi, and for a history
                                  server 512Mi.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: It has no fields.
                                type: object
                            type: object
                          storage:
                            description: It has no fields.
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
                          Spark starts. Each value stands between double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Variables of Spark's container. They win over all
                      others.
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
                        description: Options to take out of those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: The same, as patterns that match a whole option.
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
              image:
                description: An image whose folder /jobs is copied to /stackable/spark/jobs
                  before Spark starts.
                type: string
              job:
                description: There is no pod for submission, so only config.retryOnFailureCount
                  has an effect.
                properties:
                  cliOverrides:
                    additionalProperties:
                      type: string
                    description: It has no effect.
                    type: object
                  config:
                    description: Only retryOnFailureCount has an effect.
                    properties:
                      affinity:
                        description: Where the pods run.
                        properties:
                          nodeAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: As in a pod.
                            type: object
                          podAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          podAntiAffinity:
                            description: As in a pod.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      logging:
                        description: What is logged.
                        properties:
                          containers:
                            description: The settings of each container. Only those
                              of Spark's have an effect.
                            properties:
                              job:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              requirements:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark:
                                description: That of a driver, an executor or a Connect
                                  server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-history:
                                description: That of a history server.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              spark-submit:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              tls:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                              vector:
                                description: Has no effect, and is warned about.
                                properties:
                                  console:
                                    description: The least level that reaches the
                                      pod's log.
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
                                    description: A configuration of your own, in place
                                      of the rest.
                                    properties:
                                      configMap:
                                        description: A ConfigMap with the key log4j2.properties.
                                        type: string
                                    type: object
                                  file:
                                    description: 'It gives a warning: no log file
                                      is written.'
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
                                    description: The level of each logger. ROOT stands
                                      for all others.
                                    type: object
                                type: object
                            type: object
                          enableVectorAgent:
                            description: 'It gives a warning: Stoker runs no Vector
                              agent.'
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
                            description: Its CPU.
                            properties:
                              max:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The limit. Rounded up, it is the number
                                  of cores that Spark counts on. The default is 1.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              min:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The request. The default is 250m.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          memory:
                            description: Its memory.
                            properties:
                              limit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The pod's total, of which the JVM's heap
                                  is a part. The default is 1Gi, and for a history
                                  server 512Mi.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              runtimeLimits:
                                description: It has no fields.
                                type: object
                            type: object
                          storage:
                            description: It has no fields.
                            type: object
                        type: object
                      retryOnFailureCount:
                        description: How often a job that has failed runs again. The
                          default is 0.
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
                          Spark starts. Each value stands between double quotes.
                        type: object
                    type: object
                  envOverrides:
                    additionalProperties:
                      type: string
                    description: Variables of Spark's container. They win over all
                      others.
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
                        description: Options to take out of those that Stoker generates.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      removeRegex:
                        description: The same, as patterns that match a whole option.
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
                                description: Its name.
                                type: string
                              connection:
                                description: Its endpoint.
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
                                            description: What that operator finds
                                              the secret by.
                                            properties:
                                              listenerVolumes:
                                                description: The listeners of these
                                                  volumes.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              node:
                                                description: Its node.
                                                type: boolean
                                              pod:
                                                description: The pod.
                                                type: boolean
                                              services:
                                                description: These Services.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            type: object
                                          secretClass:
                                            description: A class of Stackable's secret
                                              operator, or else the value of secrets.stackable.tech/class
                                              on a Secret in this namespace.
                                            type: string
                                        required:
                                        - secretClass
                                        type: object
                                      host:
                                        description: The endpoint's host, with no
                                          scheme and no port.
                                        type: string
                                      port:
                                        description: Its port. The default is that
                                          of the scheme.
                                        format: int32
                                        type: integer
                                      region:
                                        description: Its region.
                                        properties:
                                          name:
                                            description: The default is us-east-1.
                                            type: string
                                        type: object
                                      tls:
                                        description: With this the scheme is https,
                                          and without it http, whatever the port.
                                        properties:
                                          verification:
                                            description: Has one of its two fields.
                                            properties:
                                              none:
                                                description: 'It is refused: Hadoop
                                                  always checks the certificate.'
                                                type: object
                                              server:
                                                description: Checks it.
                                                properties:
                                                  caCert:
                                                    description: Has one of its two
                                                      fields.
                                                    properties:
                                                      secretClass:
                                                        description: Those, and the
                                                          one in the key ca.crt of
                                                          this class of secrets.
                                                        type: string
                                                      webPki:
                                                        description: The authorities
                                                          that the image trusts.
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
                        description: Its path, such as eventlogs/.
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
                            description: What that operator finds the secret by.
                            properties:
                              listenerVolumes:
                                description: The listeners of these volumes.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              node:
                                description: Its node.
                                type: boolean
                              pod:
                                description: The pod.
                                type: boolean
                              services:
                                description: These Services.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          secretClass:
                            description: A class of Stackable's secret operator, or
                              else the value of secrets.stackable.tech/class on a
                              Secret in this namespace.
                            type: string
                        required:
                        - secretClass
                        type: object
                      host:
                        description: The endpoint's host, with no scheme and no port.
                        type: string
                      port:
                        description: Its port. The default is that of the scheme.
                        format: int32
                        type: integer
                      region:
                        description: Its region.
                        properties:
                          name:
                            description: The default is us-east-1.
                            type: string
                        type: object
                      tls:
                        description: With this the scheme is https, and without it
                          http, whatever the port.
                        properties:
                          verification:
                            description: Has one of its two fields.
                            properties:
                              none:
                                description: 'It is refused: Hadoop always checks
                                  the certificate.'
                                type: object
                              server:
                                description: Checks it.
                                properties:
                                  caCert:
                                    description: Has one of its two fields.
                                    properties:
                                      secretClass:
                                        description: Those, and the one in the key
                                          ca.crt of this class of secrets.
                                        type: string
                                      webPki:
                                        description: The authorities that the image
                                          trusts.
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
                description: Annotations for the account that Stoker generates for
                  a job that names none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. Each replaces what Stoker would have
                  written under its key.
                type: object
              sparkImage:
                description: The image with Spark, for the driver and the executors.
                properties:
                  custom:
                    description: The image's whole name, in Stackable's layout or
                      the official one. Without it, the name is that of Stackable's
                      own image.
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
                    description: The Secrets to pull it with.
                    items:
                      properties:
                        name:
                          description: Its name.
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
                    description: The release of Stackable whose image is meant. The
                      default is a setting of the operator.
                    type: string
                type: object
              startDeadlineSeconds:
                description: Fails an attempt whose Spark has not started that many
                  seconds after it began. The restart policy applies.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              vectorAggregatorConfigMapName:
                description: 'It has no effect: Stoker runs no Vector agent.'
                type: string
              volumes:
                description: Volumes for the driver and the executors. The last of
                  a name wins.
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
