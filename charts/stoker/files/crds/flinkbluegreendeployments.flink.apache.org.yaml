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
        description: FlinkBlueGreenDeployment upgrades a job by starting a second
          one beside it. For a while both run, and both write output.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to run. An edit that would upgrade a FlinkDeployment
              starts a switch.
            properties:
              configuration:
                additionalProperties:
                  type: string
                description: The keys under kubernetes.operator.bluegreen.
                type: object
              ingress:
                description: An Ingress that leads to the colour which serves.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Its annotations.
                    type: object
                  className:
                    description: The Ingress's class.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: Its labels.
                    type: object
                  template:
                    description: The host and the path, in which {{name}} and {{namespace}}
                      are filled in. Either may be left out.
                    type: string
                  tls:
                    description: Its certificates.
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
                description: The FlinkDeployments NAME-blue and NAME-green are made
                  from it.
                properties:
                  metadata:
                    description: Its labels and annotations.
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
                    description: Its spec, which has a job.
                    properties:
                      activeDeadlineSeconds:
                        description: Stops the job as an upgrade would, and fails
                          it, that many seconds after the last edit or suspension.
                        format: int64
                        type: integer
                        x-kubernetes-validations:
                        - message: write a number of seconds above 0, such as 3600
                          rule: self > 0
                      cleanup:
                        description: How long the JobManager and its logs outlive
                          a job that has ended. This resource and the job's state
                          stay.
                        properties:
                          afterFailed:
                            anyOf:
                            - type: integer
                            - type: string
                            description: 'After it has failed, with or without a driver:
                              a duration such as 10m, 1d or 15d2h, 0 for at once,
                              or never.'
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
                            description: 'After the job has succeeded: a duration
                              such as 10m, 1d or 15d2h, 0 for at once, or never.'
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: write whole numbers of d, h, m, s and ms in
                                that order, such as 10m or 15d2h; or 0; or never
                              rule: 'type(self) == int ? self == 0 : self != ''''
                                && self.matches(''^(never|0+|([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$'')'
                        type: object
                      flinkConfiguration:
                        description: Flink's options, by dotted key or nested. A typed
                          field wins over the option that it stands for, and null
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
                            description: Its annotations.
                            type: object
                          className:
                            description: The Ingress's class.
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: Its labels.
                            type: object
                          template:
                            description: The host and the path, in which {{name}}
                              and {{namespace}} are filled in. Either may be left
                              out.
                            type: string
                          tls:
                            description: Its certificates.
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
                        description: The job that the cluster exists for.
                        properties:
                          allowNonRestoredState:
                            description: Lets the job start from state that holds
                              operators which it does not have.
                            type: boolean
                          args:
                            description: Its arguments, passed on as they are.
                            items:
                              type: string
                            type: array
                          autoscalerResetNonce:
                            description: A new value erases all that the autoscaler
                              has learnt and decided.
                            format: int64
                            type: integer
                          checkpointTriggerNonce:
                            description: A new value takes one checkpoint.
                            format: int64
                            type: integer
                          entryClass:
                            description: The class whose main method starts it. By
                              default the jar's own.
                            type: string
                          initialSavepointPath:
                            description: The savepoint that the job first starts from.
                            type: string
                          jarURI:
                            description: The job's jar, such as local:///opt/flink/usrlib/job.jar.
                            type: string
                          parallelism:
                            description: Its default parallelism.
                            format: int32
                            type: integer
                          savepointRedeployNonce:
                            description: A new value drops the job's state, and starts
                              it from initialSavepointPath.
                            format: int64
                            type: integer
                          savepointTriggerNonce:
                            description: A new value takes one savepoint.
                            format: int64
                            type: integer
                          state:
                            description: running, the default, or suspended.
                            type: string
                          upgradeMode:
                            description: 'What an upgrade keeps: nothing under stateless,
                              the default; a new savepoint; or under last-state the
                              newest checkpoint.'
                            type: string
                        type: object
                      jobManager:
                        description: The JobManager's pods.
                        properties:
                          podTemplate:
                            description: Merged over the shared template. Lists merge
                              by position, unless kubernetes.operator.pod-template.merge-arrays-by-name
                              is true.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          replicas:
                            description: How many there are. More than one JobManager
                              takes HA. For TaskManagers it wins over the job's parallelism.
                            format: int32
                            type: integer
                          resource:
                            description: The size of each, in the older form. It is
                              ignored if resources is set.
                            properties:
                              cpu:
                                description: Cores, such as 0.5.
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
                            description: The size of each. Flink's process gets the
                              requested memory.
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
                                description: What it is limited to.
                                type: object
                              requests:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: What it requests, by the name of the
                                  resource.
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
                        description: The pod that both roles start from. Flink runs
                          in its container flink-main-container.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      restartNonce:
                        description: A new value restarts the cluster, as an upgrade
                          does.
                        format: int64
                        type: integer
                      serviceAccount:
                        description: The account of the pods. Without one, the cluster
                          gets its own, which may manage only its own TaskManagers
                          and HA data.
                        type: string
                      serviceAccountAnnotations:
                        additionalProperties:
                          type: string
                        description: Annotations for the cluster's own account, such
                          as its cloud role. An administrator says which are allowed.
                        type: object
                      startDeadlineSeconds:
                        description: Fails a job that is not running that many seconds
                          after it was started. Its state is kept.
                        format: int64
                        type: integer
                        x-kubernetes-validations:
                        - message: write a number of seconds above 0, such as 600
                          rule: self > 0
                      taskManager:
                        description: The TaskManagers' pods.
                        properties:
                          podTemplate:
                            description: Merged over the shared template. Lists merge
                              by position, unless kubernetes.operator.pod-template.merge-arrays-by-name
                              is true.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          replicas:
                            description: How many there are. More than one JobManager
                              takes HA. For TaskManagers it wins over the job's parallelism.
                            format: int32
                            type: integer
                          resource:
                            description: The size of each, in the older form. It is
                              ignored if resources is set.
                            properties:
                              cpu:
                                description: Cores, such as 0.5.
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
                            description: The size of each. Flink's process gets the
                              requested memory.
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
                                description: What it is limited to.
                                type: object
                              requests:
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                description: What it requests, by the name of the
                                  resource.
                                type: object
                            type: object
                        type: object
                    type: object
                type: object
            type: object
          status:
            description: Which colour serves, and how far a switch has got.
            properties:
              abortTimestamp:
                description: When the step that is under way is given up.
                type: string
              blueGreenState:
                description: INITIALIZING_BLUE, or one of ACTIVE_, SAVEPOINTING_ and
                  TRANSITIONING_TO_ with BLUE or GREEN after it.
                type: string
              conditions:
                description: Ready, Reconciling and Stalled, as kstatus reads them;
                  those of an end, from the job that serves; and SpecWarnings.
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
                description: When the incoming job was seen to run.
                type: string
              error:
                description: What is wrong. Empty while nothing is.
                type: string
              jobStatus:
                description: The job that serves. Its state is RECONCILING during
                  a switch, and FAILING after one that was given up.
                properties:
                  checkpointInfo:
                    description: The newest checkpoint that was asked for. FlinkStateSnapshots
                      list them all.
                    properties:
                      formatType:
                        description: The format that it asks for.
                        type: string
                      lastCheckpoint:
                        description: The newest.
                        properties:
                          formatType:
                            description: Its format.
                            type: string
                          timeStamp:
                            description: When, in milliseconds since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that asked for it.
                            format: int64
                            type: integer
                          triggerType:
                            description: MANUAL, PERIODIC or UPGRADE.
                            type: string
                        type: object
                      lastPeriodicCheckpointTimestamp:
                        description: When the last periodic one was asked for, in
                          milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerId:
                        description: The id of the request that is under way.
                        type: string
                      triggerTimestamp:
                        description: When it was made, in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: MANUAL, PERIODIC or UPGRADE.
                        type: string
                    type: object
                  jobId:
                    description: Its id in Flink.
                    type: string
                  jobName:
                    description: Its name in Flink.
                    type: string
                  savepointInfo:
                    description: Its newest savepoint. FlinkStateSnapshots list them
                      all.
                    properties:
                      formatType:
                        description: The format that it asks for.
                        type: string
                      lastPeriodicSavepointTimestamp:
                        description: When the last periodic one was asked for, in
                          milliseconds since 1970.
                        format: int64
                        type: integer
                      lastSavepoint:
                        description: The newest.
                        properties:
                          formatType:
                            description: Its format.
                            type: string
                          location:
                            description: Its path.
                            type: string
                          timeStamp:
                            description: When, in milliseconds since 1970.
                            format: int64
                            type: integer
                          triggerNonce:
                            description: The nonce that asked for it.
                            format: int64
                            type: integer
                          triggerType:
                            description: MANUAL, PERIODIC or UPGRADE.
                            type: string
                        type: object
                      savepointHistory:
                        description: Those that an operator without FlinkStateSnapshots
                          has taken.
                        items:
                          properties:
                            formatType:
                              description: Its format.
                              type: string
                            location:
                              description: Its path.
                              type: string
                            timeStamp:
                              description: When, in milliseconds since 1970.
                              format: int64
                              type: integer
                            triggerNonce:
                              description: The nonce that asked for it.
                              format: int64
                              type: integer
                            triggerType:
                              description: MANUAL, PERIODIC or UPGRADE.
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      triggerId:
                        description: The id of the request that is under way.
                        type: string
                      triggerTimestamp:
                        description: When it was made, in milliseconds since 1970.
                        format: int64
                        type: integer
                      triggerType:
                        description: MANUAL, PERIODIC or UPGRADE.
                        type: string
                    type: object
                  startTime:
                    description: When it started, in milliseconds since 1970.
                    type: string
                  state:
                    description: Flink's word for its state. RUNNING means that all
                      its tasks run, and RECONCILING that the state is not known.
                    type: string
                  updateTime:
                    description: When its state was last seen to change, in milliseconds
                      since 1970.
                    type: string
                  upgradeSavepointPath:
                    description: What it was started from, or once it has stopped,
                      what it will be.
                    type: string
                type: object
              lastReconciledSpec:
                description: The last spec that could work, as JSON text with the
                  key spec.
                type: string
              lastReconciledTimestamp:
                description: When that was first seen.
                type: string
              lifecycle:
                description: Stoker's own record of the switch.
                properties:
                  active:
                    description: 'The colour that serves: blue, green, or none yet.'
                    type: string
                  givenUp:
                    description: Why that start was given up. It is not tried again
                      until the template changes.
                    type: string
                  message:
                    description: The reason in a sentence.
                    type: string
                  number:
                    description: Counts the starts of a colour.
                    format: int32
                    type: integer
                  phase:
                    description: Idle, Preparing, Starting, Retiring or Active.
                    type: string
                  readyTime:
                    description: When the incoming job was seen to run.
                    format: date-time
                    type: string
                  reason:
                    description: Why it is in that phase, or what it waits for, as
                      a stable CamelCase word.
                    type: string
                  redeployNonce:
                    description: The savepointRedeployNonce at the time when that
                      was found to be so.
                    format: int64
                    type: integer
                  restore:
                    description: What it is from. Unknown, while no colour serves,
                      says that it takes a person to tell.
                    properties:
                      checkpointId:
                        description: The number of the checkpoint that the HA data
                          names.
                        format: int64
                        type: integer
                      doubt:
                        description: Why it is not known.
                        type: string
                      flinkVersion:
                        description: The version of Flink that wrote the HA data.
                          No other reads it.
                        type: string
                      from:
                        description: Empty, Path, HA, or Unknown if it takes a person
                          to say.
                        type: string
                      initial:
                        description: The path is the spec's initialSavepointPath,
                          and the job has not yet run from it.
                        type: boolean
                      path:
                        description: The savepoint or checkpoint. Under HA it is the
                          same checkpoint that the HA data names, and empty if that
                          is not known.
                        type: string
                    type: object
                  since:
                    description: When the present wait began.
                    format: date-time
                    type: string
                  target:
                    description: Identifies the template that the newest of them is
                      for.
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
