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
            description: What to take, and of which job. It is taken once.
            properties:
              backoffLimit:
                description: How often a failed try is repeated. The default, -1,
                  is without end.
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
                    description: Its name.
                    type: string
                type: object
              savepoint:
                description: Asks for a savepoint.
                properties:
                  alreadyExists:
                    description: Takes nothing, and only records the savepoint at
                      path.
                    type: boolean
                  disposeOnDelete:
                    description: Removes the savepoint's files when this resource
                      is deleted, unless a job restores from them. The default is
                      true.
                    type: boolean
                  formatType:
                    description: CANONICAL, the default, or NATIVE.
                    type: string
                  path:
                    description: The folder to write it in, by default the job's.
                      With alreadyExists, the savepoint itself.
                    type: string
                type: object
            type: object
          status:
            description: How far that has got.
            properties:
              conditions:
                description: Ready, Reconciling and Stalled, as kstatus reads them.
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
                description: The id of the request to remove the savepoint's files.
                type: string
              error:
                description: Why the last try failed.
                type: string
              failures:
                description: How many have.
                format: int32
                type: integer
              jobId:
                description: The id in Flink of the job that was asked.
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
              path:
                description: Where the snapshot is.
                type: string
              resultTimestamp:
                description: When the last try ended.
                type: string
              state:
                description: TRIGGER_PENDING, IN_PROGRESS, COMPLETED, FAILED, or ABANDONED
                  if the job was not running.
                type: string
              triggerId:
                description: The id under which Flink is asked. A repeated request
                  makes no second snapshot.
                type: string
              triggerTimestamp:
                description: When that id was stored.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
