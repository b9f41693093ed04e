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
            description: |-
              The server to run. A change replaces its pod, except a change to clusterOperation, objectOverrides, listenerClass
              or startDeadlineSeconds.
            properties:
              args:
                description: Options of spark-submit, such as --packages. They are
                  split into words as a shell would split them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterOperation:
                description: Stops the server, or pauses its reconciliation.
                properties:
                  reconciliationPaused:
                    description: While true, a running server is neither replaced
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
                                      description: Where the keys accessKey and secretKey
                                        come from. Without this, access is anonymous.
                                      properties:
                                        scope:
                                          description: The scope by which Stackable's
                                            secret operator selects the secret.
                                          properties:
                                            listenerVolumes:
                                              description: Scopes the secret to the
                                                listeners of these volumes.
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            node:
                                              description: Scopes the secret to the
                                                pod's node.
                                              type: boolean
                                            pod:
                                              description: Scopes the secret to the
                                                pod.
                                              type: boolean
                                            services:
                                              description: Scopes the secret to these
                                                Services.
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
                                      description: The endpoint's host, with no scheme
                                        and no port.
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
                                      description: If this is set the scheme is https,
                                        and otherwise http, whatever the port.
                                      properties:
                                        verification:
                                          description: How the certificate is verified.
                                            Set either none or server.
                                          properties:
                                            none:
                                              description: Is rejected, because Hadoop
                                                always verifies the certificate.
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
                                                      description: Trusts the CA certificate
                                                        in the key ca.crt of this
                                                        secret class, in addition
                                                        to those of the image.
                                                      type: string
                                                    webPki:
                                                      description: Trusts the CA certificates
                                                        of the image.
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
                    description: The S3 endpoint for the buckets that s3buckets does
                      not list.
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
                                description: The scope by which Stackable's secret
                                  operator selects the secret.
                                properties:
                                  listenerVolumes:
                                    description: Scopes the secret to the listeners
                                      of these volumes.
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
                            description: The endpoint's host, with no scheme and no
                              port.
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
                                description: How the certificate is verified. Set
                                  either none or server.
                                properties:
                                  none:
                                    description: Is rejected, because Hadoop always
                                      verifies the certificate.
                                    type: object
                                  server:
                                    description: Verifies the endpoint's certificate.
                                    properties:
                                      caCert:
                                        description: The trusted CA certificates.
                                          Set either webPki or secretClass.
                                        properties:
                                          secretClass:
                                            description: Trusts the CA certificate
                                              in the key ca.crt of this secret class,
                                              in addition to those of the image.
                                            type: string
                                          webPki:
                                            description: Trusts the CA certificates
                                              of the image.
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
                    description: Has no effect.
                    type: object
                  config:
                    description: The pods' resources, placement and logging.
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
                description: The image with Spark.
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
              objectOverrides:
                description: Partial objects. Each is merged into the generated Service
                  of the same name.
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
                    description: Has no effect.
                    type: object
                  config:
                    description: The pods' resources, placement and logging.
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
                  roleConfig:
                    description: How clients reach the server.
                    properties:
                      listenerClass:
                        description: |-
                          The type of the server's Service: cluster-internal (the default) for ClusterIP, external-unstable for NodePort,
                          or external-stable for LoadBalancer.
                        type: string
                    type: object
                type: object
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations for the ServiceAccount that Stoker generates if the server names none, for example to attach a cloud
                  role.
                type: object
              startDeadlineSeconds:
                description: Replaces the server's pod if Spark has not started within
                  this many seconds.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: write a number of seconds above 0, such as 600
                  rule: self > 0
              vectorAggregatorConfigMapName:
                description: Has no effect, because Stoker runs no Vector agent.
                type: string
            required:
            - image
            type: object
          status:
            description: The observed state of the server.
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
