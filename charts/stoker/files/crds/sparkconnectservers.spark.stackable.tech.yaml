# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: stackable
  name: sparkconnectservers.spark.stackable.tech
spec:
  group: spark.stackable.tech
  names:
    categories:
    - stoker
    kind: SparkConnectServer
    listKind: SparkConnectServerList
    plural: sparkconnectservers
    shortNames:
    - sparkconnect
    singular: sparkconnectserver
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
        description: 'SparkConnectServer is a Spark Connect server: a driver that
          stays up for its clients, and its executors.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The server to run. A change replaces its pod, but for one
              to clusterOperation, objectOverrides, listenerClass or startDeadlineSeconds.
            properties:
              args:
                description: Options of spark-submit, such as --packages. They are
                  split into words as a shell would split them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterOperation:
                description: Stops the server, or holds back edits.
                properties:
                  reconciliationPaused:
                    description: While true, a server that runs is neither replaced
                      nor stopped.
                    type: boolean
                  stopped:
                    description: While true, the server has no pods.
                    type: boolean
                type: object
              connectors:
                description: The storage that the server can reach.
                properties:
                  s3buckets:
                    description: Buckets that have endpoints of their own.
                    items:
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
                                      description: Where the keys accessKey and secretKey
                                        come from. Without this, access is anonymous.
                                      properties:
                                        scope:
                                          description: What that operator finds the
                                            secret by.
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
                                      description: The endpoint's host, with no scheme
                                        and no port.
                                      type: string
                                    port:
                                      description: Its port. The default is that of
                                        the scheme.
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
                                                        one in the key ca.crt of this
                                                        class of secrets.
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
                    type: array
                    x-kubernetes-list-type: atomic
                  s3connection:
                    description: The S3 endpoint for all other buckets.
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
                            description: Where the keys accessKey and secretKey come
                              from. Without this, access is anonymous.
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
                                description: A class of Stackable's secret operator,
                                  or else the value of secrets.stackable.tech/class
                                  on a Secret in this namespace.
                                type: string
                            required:
                            - secretClass
                            type: object
                          host:
                            description: The endpoint's host, with no scheme and no
                              port.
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
                            description: With this the scheme is https, and without
                              it http, whatever the port.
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
                                            description: Those, and the one in the
                                              key ca.crt of this class of secrets.
                                            type: string
                                          webPki:
                                            description: The authorities that the
                                              image trusts.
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
                type: object
              executor:
                description: The executors' pods.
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
                type: object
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
              objectOverrides:
                description: Parts of objects, each merged into the Service of its
                  name that Stoker makes.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
              server:
                description: The server's pod.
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
                    description: How it is reached.
                    properties:
                      listenerClass:
                        description: 'The type of its Service: cluster-internal, the
                          default, for ClusterIP; external-unstable for NodePort;
                          external-stable for LoadBalancer.'
                        type: string
                    type: object
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for the account that Stoker generates for
                  a server that names none, such as that of a cloud role.
                type: object
              startDeadlineSeconds:
                description: Replaces a server whose Spark has not started that many
                  seconds after its attempt began.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              vectorAggregatorConfigMapName:
                description: 'It has no effect: Stoker runs no Vector agent.'
                type: string
            required:
            - image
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
              podIp:
                description: The address of the server's pod.
                type: string
              serviceName:
                description: The name of the Service for clients.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
