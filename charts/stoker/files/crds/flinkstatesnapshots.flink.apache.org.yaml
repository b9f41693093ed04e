# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: flink
  name: flinkstatesnapshots.flink.apache.org
spec:
  group: flink.apache.org
  names:
    categories:
    - stoker
    kind: FlinkStateSnapshot
    listKind: FlinkStateSnapshotList
    plural: flinkstatesnapshots
    shortNames:
    - flinksnp
    singular: flinkstatesnapshot
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.path
      name: Path
      type: string
    - jsonPath: .status.resultTimestamp
      name: Result Timestamp
      type: string
    - jsonPath: .status.state
      name: Snapshot State
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: FlinkStateSnapshot is one savepoint or checkpoint of a job.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Which snapshot to take, and of which job. The snapshot is
              taken once.
            properties:
              backoffLimit:
                description: How often a failed snapshot is retried. The default,
                  -1, means no limit.
                format: int32
                type: integer
              checkpoint:
                description: Asks for a full checkpoint. Write it as {}.
                type: object
              jobReference:
                description: The job, in the same namespace.
                properties:
                  kind:
                    description: FlinkDeployment or FlinkSessionJob.
                    type: string
                  name:
                    description: The name of the FlinkDeployment or FlinkSessionJob.
                    type: string
                type: object
              savepoint:
                description: Asks for a savepoint.
                properties:
                  alreadyExists:
                    description: Records the existing savepoint at path instead of
                      taking a new one.
                    type: boolean
                  disposeOnDelete:
                    description: |-
                      Removes the savepoint's files when this resource is deleted, unless a job restores from them. The default is
                      true.
                    type: boolean
                  formatType:
                    description: CANONICAL, the default, or NATIVE.
                    type: string
                  path:
                    description: |-
                      The directory for the savepoint, by default the job's savepoint directory. With alreadyExists, the path of the
                      savepoint itself.
                    type: string
                type: object
            type: object
          status:
            description: The progress of the snapshot.
            properties:
              conditions:
                description: Ready, Reconciling and Stalled follow the kstatus conventions.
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
              disposalId:
                description: The ID of the request to delete the savepoint's files.
                type: string
              error:
                description: Why the last try failed.
                type: string
              failures:
                description: The number of failed tries.
                format: int32
                type: integer
              jobId:
                description: Flink's ID of the job that the snapshot was requested
                  from.
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
              path:
                description: The path of the completed snapshot.
                type: string
              resultTimestamp:
                description: When the last try ended.
                type: string
              state:
                description: TRIGGER_PENDING, IN_PROGRESS, COMPLETED, FAILED, or ABANDONED
                  if the job was not running.
                type: string
              triggerId:
                description: The ID of the request to Flink. Repeating a request with
                  the same ID takes no second snapshot.
                type: string
              triggerTimestamp:
                description: When triggerId was stored.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
