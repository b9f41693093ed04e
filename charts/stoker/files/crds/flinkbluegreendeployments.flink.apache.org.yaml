# Generated from api/ by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.22.0
    helm.sh/resource-policy: keep
    stoker.dev/api: flink
  name: flinkbluegreendeployments.flink.apache.org
spec:
  group: flink.apache.org
  names:
    categories:
    - stoker
    kind: FlinkBlueGreenDeployment
    listKind: FlinkBlueGreenDeploymentList
    plural: flinkbluegreendeployments
    shortNames:
    - flinkbgdep
    singular: flinkbluegreendeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.jobStatus.state
      name: Job Status
      type: string
    - jsonPath: .status.blueGreenState
      name: State
      type: string
    - jsonPath: .status.lifecycle.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          FlinkBlueGreenDeployment upgrades a job by starting the new version beside the old one. For a while both run, and
          both write output.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to run. An edit that would upgrade a FlinkDeployment
              starts a switch to the other color.
            properties:
              configuration:
                additionalProperties:
                  type: string
                description: Options for the switch, whose keys start with kubernetes.operator.bluegreen.
                type: object
              ingress:
                description: An Ingress that routes to the active color.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: The Ingress's annotations.
                    type: object
                  className:
                    description: The Ingress's class.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: The Ingress's labels.
                    type: object
                  template:
                    description: The host and the path, in which {{name}} and {{namespace}}
                      are filled in. Either may be left out.
                    type: string
                  tls:
                    description: The Ingress's TLS settings.
                    items:
                      properties:
                        hosts:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        secretName:
                          type: string
                      type: object
                    type: array
                type: object
              template:
                description: The template for the FlinkDeployments NAME-blue and NAME-green.
                properties:
                  metadata:
                    description: The FlinkDeployment's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
                    type: object
                  spec:
                    description: The FlinkDeployment's spec, which must have a job.
                    properties:
                      activeDeadlineSeconds:
                        description: Stops the job as an upgrade would, and fails
                          it, this many seconds after the last edit or suspension.
                        format: int64
                        type: integer
                        x-kubernetes-validations:
                        - message: write a number of seconds above 0, such as 3600
                          rule: self > 0
                      cleanup:
                        description: How long the JobManager and its logs are kept
                          after the job ends. This resource and the job's state stay.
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
                            - message: write whole numbers of d, h, m, s and ms in
                                that order, such as 10m or 15d2h; or 0; or never
                              rule: 'type(self) == int ? self == 0 : self != ''''
                                && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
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
                            - message: write whole numbers of d, h, m, s and ms in
                                that order, such as 10m or 15d2h; or 0; or never
                              rule: 'type(self) == int ? self == 0 : self != ''''
                                && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
                        type: object
                      flinkConfiguration:
                        description: Flink's options, with dotted or nested keys.
                          A typed field overrides the equivalent option, and null
                          means unset.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      flinkVersion:
                        description: The version of Flink in the image, such as v1_20
                          or v2_1.
                        type: string
                      image:
                        description: The image of the JobManager and the TaskManagers.
                        type: string
                      imagePullPolicy:
                        description: Always, IfNotPresent or Never. The default is
                          IfNotPresent.
                        type: string
                      ingress:
                        description: An Ingress for the REST API and the web UI.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: The Ingress's annotations.
                            type: object
                          className:
                            description: The Ingress's class.
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: The Ingress's labels.
                            type: object
                          template:
                            description: The host and the path, in which {{name}}
                              and {{namespace}} are filled in. Either may be left
                              out.
                            type: string
                          tls:
                            description: The Ingress's TLS settings.
                            items:
                              properties:
                                hosts:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                secretName:
                                  type: string
                              type: object
                            type: array
                        type: object
                      job:
                        description: The job to run. Leave it out for a session cluster.
                        properties:
                          allowNonRestoredState:
                            description: Lets the job start from a snapshot that has
                              state for operators which the job no longer has.
                            type: boolean
                          args:
                            description: The job's arguments, passed on unchanged.
                            items:
                              type: string
                            type: array
                          autoscalerResetNonce:
                            description: Changing this value erases the autoscaler's
                              samples and decisions.
                            format: int64
                            type: integer
                          checkpointTriggerNonce:
                            description: Changing this value takes one checkpoint.
                            format: int64
                            type: integer
                          entryClass:
                            description: The class whose main method starts the job.
                              The default is the jar's main class.
                            type: string
                          initialSavepointPath:
                            description: The savepoint that the job first starts from.
                            type: string
                          jarURI:
                            description: The job's jar, such as local:///opt/flink/usrlib/job.jar.
                            type: string
                          parallelism:
                            description: The job's default parallelism.
                            format: int32
                            type: integer
                          savepointRedeployNonce:
                            description: Changing this value discards the job's state,
                              and starts the job from initialSavepointPath.
                            format: int64
                            type: integer
                          savepointTriggerNonce:
                            description: Changing this value takes one savepoint.
                            format: int64
                            type: integer
                          state:
                            description: 'The desired state of the job: running (the
                              default) or suspended.'
                            type: string
                          upgradeMode:
                            description: |-
                              Which state an upgrade keeps: stateless (the default) keeps none, savepoint takes a new savepoint, and last-state
                              uses the newest checkpoint.
                            type: string
                        type: object
                      jobManager:
                        description: The JobManager's pods.
                        properties:
                          podTemplate:
                            description: |-
                              A pod template that is merged over spec.podTemplate. Lists merge by position, unless
                              kubernetes.operator.pod-template.merge-arrays-by-name is true.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          replicas:
                            description: The number of pods. More than one JobManager
                              needs HA. For TaskManagers, this overrides the job's
                              parallelism.
                            format: int32
                            type: integer
                          resource:
                            description: The size of each pod, in the older form.
                              It is ignored if resources is set.
                            properties:
                              cpu:
                                description: The number of cores, such as 0.5.
                                type: number
                              ephemeralStorage:
                                description: Scratch space, as a Kubernetes quantity.
                                type: string
                              memory:
                                description: The memory of the whole process. 2048m,
                                  2g and 2Gi are the same.
                                type: string
                            type: object
                          resources:
                            description: The size of each pod. Flink's process gets
                              the requested memory.
                            properties:
                              claims:
                                description: The pod's resource claims that Flink's
                                  container uses.
                                items:
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                              limits:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: The container's limits, by resource name.
                                type: object
                              requests:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: The container's requests, by resource
                                  name.
                                type: object
                            type: object
                        type: object
                      logConfiguration:
                        additionalProperties:
                          type: string
                        description: The text of log4j-console.properties, of logback-console.xml
                          or of both, in place of the default.
                        type: object
                      mode:
                        description: In native mode, the default, the JobManager creates
                          its TaskManagers. In standalone mode they are a Deployment.
                        type: string
                      podTemplate:
                        description: The pod template for the JobManager and the TaskManagers.
                          Flink runs in the container flink-main-container.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      restartNonce:
                        description: Changing this value restarts the cluster, as
                          an upgrade does.
                        format: int64
                        type: integer
                      serviceAccount:
                        description: |-
                          The ServiceAccount of the pods. If unset, Stoker generates one that may manage only this cluster's TaskManagers
                          and HA data.
                        type: string
                      serviceAccountAnnotations:
                        additionalProperties:
                          type: string
                        description: |-
                          Annotations for the generated ServiceAccount, for example to attach a cloud role. An administrator decides which
                          are allowed.
                        type: object
                      startDeadlineSeconds:
                        description: Fails a job that is not running this many seconds
                          after it was started. The job's state is kept.
                        format: int64
                        type: integer
                        x-kubernetes-validations:
                        - message: write a number of seconds above 0, such as 600
                          rule: self > 0
                      taskManager:
                        description: The TaskManagers' pods.
                        properties:
                          podTemplate:
                            description: |-
                              A pod template that is merged over spec.podTemplate. Lists merge by position, unless
                              kubernetes.operator.pod-template.merge-arrays-by-name is true.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          replicas:
                            description: The number of pods. More than one JobManager
                              needs HA. For TaskManagers, this overrides the job's
                              parallelism.
                            format: int32
                            type: integer
                          resource:
                            description: The size of each pod, in the older form.
                              It is ignored if resources is set.
                            properties:
                              cpu:
                                description: The number of cores, such as 0.5.
                                type: number
                              ephemeralStorage:
                                description: Scratch space, as a Kubernetes quantity.
                                type: string
                              memory:
                                description: The memory of the whole process. 2048m,
                                  2g and 2Gi are the same.
                                type: string
                            type: object
                          resources:
                            description: The size of each pod. Flink's process gets
                              the requested memory.
                            properties:
                              claims:
                                description: The pod's resource claims that Flink's
                                  container uses.
                                items:
                                  properties:
                                    name:
                                      type: string
                                    request:
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type: array
                              limits:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: The container's limits, by resource name.
                                type: object
                              requests:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: The container's requests, by resource
                                  name.
                                type: object
                            type: object
                        type: object
                    type: object
                type: object
            type: object
          status:
            description: Which color is active, and the progress of a switch.
            properties:
              abortTimestamp:
                description: When the current step of a switch times out and is aborted.
                type: string
              blueGreenState:
                description: INITIALIZING_BLUE, or one of ACTIVE_, SAVEPOINTING_ and
                  TRANSITIONING_TO_ followed by BLUE or GREEN.
                type: string
              conditions:
                description: |-
                  Ready, Reconciling and Stalled follow the kstatus conventions. Complete, Failed and Finished come from the active
                  job. SpecWarnings reports fields with no effect or a surprising one.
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
              deploymentReadyTimestamp:
                description: When Stoker saw the new job running.
                type: string
              error:
                description: The current error. Empty if there is none.
                type: string
              jobStatus:
                description: The active job. Its state is RECONCILING during a switch,
                  and FAILING after an aborted switch.
                properties:
                  checkpointInfo:
                    description: The newest checkpoint that was triggered on request.
                      The FlinkStateSnapshot resources list all of these.
                    properties:
                      formatType:
                        description: The requested snapshot format.
                        type: string
                      lastCheckpoint:
                        description: The newest triggered checkpoint.
                        properties:
                          formatType:
                            description: The snapshot's format.
                            type: string
                          timeStamp:
                            description: When the snapshot was taken, in milliseconds
                              since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that triggered the snapshot.
                            format: int64
                            type: integer
                          triggerType:
                            description: 'Why the snapshot was taken: MANUAL, PERIODIC
                              or UPGRADE.'
                            type: string
                        type: object
                      lastPeriodicCheckpointTimestamp:
                        description: When the last periodic checkpoint was triggered,
                          in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerId:
                        description: The ID of the request that is in progress.
                        type: string
                      triggerTimestamp:
                        description: When the request was made, in milliseconds since
                          1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: 'Why the snapshot was requested: MANUAL, PERIODIC
                          or UPGRADE.'
                        type: string
                    type: object
                  jobId:
                    description: The job's ID in Flink.
                    type: string
                  jobName:
                    description: The job's name in Flink.
                    type: string
                  savepointInfo:
                    description: The job's newest savepoint. The FlinkStateSnapshot
                      resources list all savepoints.
                    properties:
                      formatType:
                        description: The requested snapshot format.
                        type: string
                      lastPeriodicSavepointTimestamp:
                        description: When the last periodic savepoint was triggered,
                          in milliseconds since 1970.
                        format: int64
                        type: integer
                      lastSavepoint:
                        description: The newest savepoint.
                        properties:
                          formatType:
                            description: The snapshot's format.
                            type: string
                          location:
                            description: The savepoint's path.
                            type: string
                          timeStamp:
                            description: When the snapshot was taken, in milliseconds
                              since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that triggered the snapshot.
                            format: int64
                            type: integer
                          triggerType:
                            description: 'Why the snapshot was taken: MANUAL, PERIODIC
                              or UPGRADE.'
                            type: string
                        type: object
                      savepointHistory:
                        description: The savepoints that a previous operator took
                          without FlinkStateSnapshot resources.
                        items:
                          properties:
                            formatType:
                              description: The snapshot's format.
                              type: string
                            location:
                              description: The savepoint's path.
                              type: string
                            timeStamp:
                              description: When the snapshot was taken, in milliseconds
                                since 1970.
                              format: int64
                              type: integer
                            triggerNonce:
                              description: The nonce that triggered the snapshot.
                              format: int64
                              type: integer
                            triggerType:
                              description: 'Why the snapshot was taken: MANUAL, PERIODIC
                                or UPGRADE.'
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      triggerId:
                        description: The ID of the request that is in progress.
                        type: string
                      triggerTimestamp:
                        description: When the request was made, in milliseconds since
                          1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: 'Why the snapshot was requested: MANUAL, PERIODIC
                          or UPGRADE.'
                        type: string
                    type: object
                  startTime:
                    description: When the job started, in milliseconds since 1970.
                    type: string
                  state:
                    description: The job's state in Flink. RUNNING means that all
                      tasks run, and RECONCILING that the state is not known.
                    type: string
                  updateTime:
                    description: When Stoker last saw the job's state change, in milliseconds
                      since 1970.
                    type: string
                  upgradeSavepointPath:
                    description: The savepoint or checkpoint that the job started
                      from or, once it has stopped, will next start from.
                    type: string
                type: object
              lastReconciledSpec:
                description: The last valid spec, as JSON text with the key spec.
                type: string
              lastReconciledTimestamp:
                description: When Stoker first saw lastReconciledSpec.
                type: string
              lifecycle:
                description: Stoker's own record of the switch.
                properties:
                  active:
                    description: 'The active color: blue, green, or empty if there
                      is none yet.'
                    type: string
                  givenUp:
                    description: Why the newest start was aborted. Stoker does not
                      retry it until the template changes.
                    type: string
                  message:
                    description: A human-readable explanation of the reason.
                    type: string
                  number:
                    description: How many times Stoker has started a color.
                    format: int32
                    type: integer
                  phase:
                    description: Idle, Preparing, Starting, Retiring or Active.
                    type: string
                  readyTime:
                    description: When Stoker saw the new job running.
                    format: date-time
                    type: string
                  reason:
                    description: Why the resource is in this phase, or what it waits
                      for, as a stable CamelCase word.
                    type: string
                  redeployNonce:
                    description: The value of savepointRedeployNonce when the state
                      became unknown.
                    format: int64
                    type: integer
                  restore:
                    description: |-
                      The state that the newest start restores. If from is Unknown and no color is active, a user has to choose the
                      state.
                    properties:
                      checkpointDirectory:
                        description: |-
                          The job's own checkpoint directory, set when the exact path is not known. The newest state is the highest chk-N
                          in this directory that has a _metadata file.
                        type: string
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why the newest state is not known, if from is
                          Unknown.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other version can read it.
                        type: string
                      from:
                        description: |-
                          Empty for no state, Path for a savepoint or checkpoint, HA for the HA data, or Unknown if a user has to choose
                          the state.
                        type: string
                      initial:
                        description: True if path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: |-
                          The path of the savepoint or checkpoint. If from is HA, it is the checkpoint that the HA data names, or empty if
                          that is not known. If from is Unknown, it is the state that the job last started from, which is the newest only
                          if the job has written none since.
                        type: string
                      pathIsNewest:
                        description: True if path is known to be the newest state
                          although from is Unknown. A user only has to confirm it.
                        type: boolean
                      savepointPrefix:
                        description: |-
                          The start of the path of a savepoint that the job was being stopped with, and that Flink never reported. A
                          complete savepoint with this prefix that is newer than the newest checkpoint is the newest state.
                        type: string
                    type: object
                  since:
                    description: When the current wait started.
                    format: date-time
                    type: string
                  target:
                    description: A hash of the template of the newest start.
                    type: string
                type: object
              observedGeneration:
                description: The generation of the spec that this status describes.
                format: int64
                type: integer
              savepointTriggerId:
                description: The name of the FlinkStateSnapshot that the switch waits
                  for.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
