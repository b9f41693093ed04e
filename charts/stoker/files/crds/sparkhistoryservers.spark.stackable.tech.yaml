# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: stackable
  name: sparkhistoryservers.spark.stackable.tech
spec:
  group: spark.stackable.tech
  names:
    categories:
    - stoker
    kind: SparkHistoryServer
    listKind: SparkHistoryServerList
    plural: sparkhistoryservers
    shortNames:
    - sparkhist
    - sparkhistory
    - shs
    singular: sparkhistoryserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: SparkHistoryServer shows the UIs of jobs that have written event
          logs.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The server to run. A change is rolled out.
            properties:
              image:
                description: The image with Spark.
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
              logFileDirectory:
                description: Where the event logs are.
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
              nodes:
                description: The server's pods.
                properties:
                  cliOverrides:
                    additionalProperties:
                      type: string
                    description: It has no effect.
                    type: object
                  config:
                    description: Their resources, placement and logging.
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
                      cleaner:
                        description: Has this group delete old logs. At most one pod
                          of a server may.
                        type: boolean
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
                  roleConfig:
                    description: What the groups have together.
                    properties:
                      listenerClass:
                        description: 'The type of its Service: cluster-internal, the
                          default, for ClusterIP; external-unstable for NodePort;
                          external-stable for LoadBalancer.'
                        type: string
                      podDisruptionBudget:
                        description: How many pods a drain may take at once.
                        properties:
                          enabled:
                            description: The default is true.
                            type: boolean
                          maxUnavailable:
                            description: The default is 1.
                            format: int32
                            type: integer
                        type: object
                    type: object
                  roleGroups:
                    additionalProperties:
                      properties:
                        cliOverrides:
                          additionalProperties:
                            type: string
                          description: It has no effect.
                          type: object
                        config:
                          description: Their resources, placement and logging.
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
                            cleaner:
                              description: Has this group delete old logs. At most
                                one pod of a server may.
                              type: boolean
                            logging:
                              description: What is logged.
                              properties:
                                containers:
                                  description: The settings of each container. Only
                                    those of Spark's have an effect.
                                  properties:
                                    job:
                                      description: Has no effect, and is warned about.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    requirements:
                                      description: Has no effect, and is warned about.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    spark:
                                      description: That of a driver, an executor or
                                        a Connect server.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    spark-history:
                                      description: That of a history server.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    spark-submit:
                                      description: Has no effect, and is warned about.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    tls:
                                      description: Has no effect, and is warned about.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                    vector:
                                      description: Has no effect, and is warned about.
                                      properties:
                                        console:
                                          description: The least level that reaches
                                            the pod's log.
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                          description: A configuration of your own,
                                            in place of the rest.
                                          properties:
                                            configMap:
                                              description: A ConfigMap with the key
                                                log4j2.properties.
                                              type: string
                                          type: object
                                        file:
                                          description: 'It gives a warning: no log
                                            file is written.'
                                          properties:
                                            level:
                                              description: TRACE, DEBUG, INFO, WARN,
                                                ERROR, FATAL or NONE. The default
                                                is INFO.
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
                                                description: TRACE, DEBUG, INFO, WARN,
                                                  ERROR, FATAL or NONE. The default
                                                  is INFO.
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
                                          description: The level of each logger. ROOT
                                            stands for all others.
                                          type: object
                                      type: object
                                  type: object
                                enableVectorAgent:
                                  description: 'It gives a warning: Stoker runs no
                                    Vector agent.'
                                  type: boolean
                              type: object
                            requestedSecretLifetime:
                              description: How long a certificate from Stackable's
                                secret operator lasts, such as 1d.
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
                                      description: The limit. Rounded up, it is the
                                        number of cores that Spark counts on. The
                                        default is 1.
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
                                      description: The pod's total, of which the JVM's
                                        heap is a part. The default is 1Gi, and for
                                        a history server 512Mi.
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
                              description: Variables that the pod's shell exports
                                before Spark starts. Each value stands between double
                                quotes.
                              type: object
                          type: object
                        envOverrides:
                          additionalProperties:
                            type: string
                          description: Variables of Spark's container. They win over
                            all others.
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
                              description: Options to take out of those that Stoker
                                generates.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            removeRegex:
                              description: The same, as patterns that match a whole
                                option.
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
                          description: How many pods it has. The default is 1.
                          format: int32
                          type: integer
                      type: object
                    description: Each group is a StatefulSet. What it sets wins over
                      the same beside roleGroups.
                    type: object
                required:
                - roleGroups
                type: object
              objectOverrides:
                description: Parts of objects, each merged into the one of its kind
                  and name that Stoker makes.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the account that Stoker generates for
                  pods that name none, such as that of a cloud role.
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                description: Spark properties. Each replaces what Stoker would have
                  written under its key.
                type: object
              vectorAggregatorConfigMapName:
                description: 'It has no effect: Stoker runs no Vector agent.'
                type: string
            required:
            - image
            - logFileDirectory
            - nodes
            type: object
          status:
            description: How the server is doing.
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
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
