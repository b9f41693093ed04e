package v1

// The labels that Stoker sets.
const (
	// LabelKind names the kind of the resource that an object belongs to. Stoker caches only objects with
	// this label.
	LabelKind = "stoker.dev/kind"
	// LabelJob names the resource that an object belongs to.
	LabelJob = "stoker.dev/job"
	// LabelAttempt holds the number of the attempt that an object belongs to.
	LabelAttempt = "stoker.dev/attempt"
	// LabelUI marks the objects that expose a job's UI. They are deleted as soon as the run ends.
	LabelUI = "stoker.dev/ui"
	// LabelPersistentService marks the Services of a server, which are kept across attempts.
	LabelPersistentService = "stoker.dev/standing"
	// LabelLogTail marks the objects that save the end of a failed driver's log. They are kept until the
	// job's cleanup.
	LabelLogTail = "stoker.dev/log-tail"
	// LabelSharedServiceAccount marks a generated ServiceAccount that several jobs may use.
	LabelSharedServiceAccount = "stoker.dev/shared-account"
	// LabelRememberedSizes marks the ConfigMap with the sizes of a namespace's recurring jobs.
	LabelRememberedSizes = "stoker.dev/remembered-sizes"
	// LabelPullsFor holds, on a pod that pulls the image for an upgrade, the UID of the FlinkDeployment.
	LabelPullsFor = "stoker.dev/pulls-for"
)

// LabelRecurringJob is set by users. The jobs of a namespace with the same value are runs of one recurring job.
const LabelRecurringJob = "stoker.dev/recurring-job"

// The annotations that users set on their resources.
const (
	// AnnotationApplyEdits set to "now" applies a job's edits and suspension at once, instead of at its next
	// attempt.
	AnnotationApplyEdits = "stoker.dev/apply-edits"
	// AnnotationRunNow starts a run of a schedule each time that its value changes. If the value ends in @ and a time
	// in RFC 3339, that is the run's scheduled time.
	AnnotationRunNow = "stoker.dev/run-now"
	// AnnotationSubmitted marks a job that `stoker submit` has written. The value is the name of the Secret with the
	// job's local files, or empty if the job has none.
	AnnotationSubmitted = "stoker.dev/submitted-files"
	// AnnotationStartEmpty holds the value of savepointRedeployNonce for which a Flink job may start with no
	// state.
	AnnotationStartEmpty = "stoker.dev/start-empty"
)

// SecretTypeSubmittedFiles is the type of the Secret that AnnotationSubmitted names.
const SecretTypeSubmittedFiles = "stoker.dev/submitted-files"

// The marks that identify a CRD as Stoker's own.
const (
	// AnnotationAPIName holds, on a CRD, the API's name in the flag --apis.
	AnnotationAPIName = "stoker.dev/api"
	// CRDCategory identifies the CRDs for an operator that may not read CRDs. API discovery shows
	// categories to everyone.
	CRDCategory = "stoker"
)

// The annotations on objects of any engine.
const (
	// AnnotationFingerprint holds the fingerprint of the spec that an object was last built from. It is set
	// on driver pods, and on objects that are updated after an edit.
	AnnotationFingerprint = "stoker.dev/fingerprint"
	// AnnotationGeneration holds the generation of the resource that an object was created for.
	AnnotationGeneration = "stoker.dev/generation"
	// AnnotationManagedKeys lists the keys of the annotations that came from the spec, so that an edit can
	// remove one of them.
	AnnotationManagedKeys = "stoker.dev/own-annotations"
	// AnnotationFinalizerOwner names the installation of Stoker that put its finalizer on an object.
	AnnotationFinalizerOwner = "stoker.dev/held-by"
	// AnnotationDeclaredAccess lists, in readable form on a RoleBinding, the Secrets, volumes and other access
	// that a job declares.
	AnnotationDeclaredAccess = "stoker.dev/declared"
)

// The annotations on the objects of Spark's kinds.
const (
	// AnnotationSidecars lists the sidecars that the manifest declares for a driver pod, as opposed to
	// injected ones.
	AnnotationSidecars = "stoker.dev/sidecars"
	// AnnotationSparkContainer names the container that runs Spark in a pod.
	AnnotationSparkContainer = "stoker.dev/spark-container"
	// AnnotationSparkVersion tells a submitter, in the driver's pod template, which version of Spark the
	// image holds.
	AnnotationSparkVersion = "stoker.dev/spark-version"
	// AnnotationSubmissionID holds the ID of the request for which a submitter created a driver.
	AnnotationSubmissionID = "stoker.dev/submission"
	// AnnotationConfigurationHash holds, in a StatefulSet's pod template, a hash of the configuration that the
	// pods read only at startup.
	AnnotationConfigurationHash = "stoker.dev/configuration"
	// AnnotationEventLog holds the application ID on a driver whose event log the Spark history server can show.
	AnnotationEventLog = "stoker.dev/event-log"
	// AnnotationScheduledTime holds the scheduled time of a schedule's run.
	AnnotationScheduledTime = "stoker.dev/tick"
)

// The annotations on a Flink job's state record, which is a ConfigMap that is kept after the resource is deleted.
const (
	// AnnotationRestorePoint holds the path of a savepoint or checkpoint of the job.
	AnnotationRestorePoint = "stoker.dev/restore-point"
	// AnnotationRestoreFrom is "Path" if that path is the newest state, "Empty" if the job has no state, and
	// "Unknown" if the checkpoint directory has to be searched.
	AnnotationRestoreFrom = "stoker.dev/restore-from"
	// AnnotationCheckpointDirectory holds the job's own checkpoint directory.
	AnnotationCheckpointDirectory = "stoker.dev/checkpoint-directory"
	// AnnotationSavepointPrefix holds the start of the path of a savepoint that Flink never reported.
	AnnotationSavepointPrefix = "stoker.dev/savepoint-prefix"
	// AnnotationInitialPaths holds a digest of each initialSavepointPath that the job has had.
	AnnotationInitialPaths = "stoker.dev/initial-savepoint-paths"
	// AnnotationSessionJob holds a session job's ID in Flink.
	AnnotationSessionJob = "stoker.dev/session-job"
	// AnnotationDeletionReported is "true" once Stoker has handled the resource's deletion and reported where its
	// state is.
	AnnotationDeletionReported = "stoker.dev/reported"
	// AnnotationAskOnRecreate is "true" if a new resource of the same name must not start without the
	// recorded state. A blue/green deployment that Argo CD or Flux manages also sets it on its
	// FlinkDeployments.
	AnnotationAskOnRecreate = "stoker.dev/ask-on-recreate"
	// AnnotationDeletionTime holds the time at which Stoker saw that the resource was gone.
	AnnotationDeletionTime = "stoker.dev/deleted"
	// AnnotationResourceUID holds the UID of the Flink resource that a state record or a deletion guard was
	// written for.
	AnnotationResourceUID = "stoker.dev/resource-uid"
)

// The annotations of Flink's autoscaler and of blue/green deployments.
const (
	// AnnotationLastSampleTime holds, on the ConfigMap with the autoscaler's samples, the time at which the last
	// sample was requested.
	AnnotationLastSampleTime = "stoker.dev/sampled"
	// AnnotationTemplateFingerprint holds, on the blue or green FlinkDeployment, the fingerprint of the template that
	// it was built from.
	AnnotationTemplateFingerprint = "stoker.dev/template"
	// AnnotationStartNumber holds, on the blue or green FlinkDeployment, the number of the start that it was
	// created for.
	AnnotationStartNumber = "stoker.dev/start"
	// AnnotationParallelism holds, as JSON, the parallelism of each vertex with which a new deployment's
	// autoscaler starts.
	AnnotationParallelism = "stoker.dev/parallelism"
)

// The scheduling gate and the finalizers that Stoker sets.
const (
	// SchedulingGateServiceAccount keeps a driver pod that a submitter created from being scheduled until its
	// ServiceAccount has its roles.
	SchedulingGateServiceAccount = "stoker.dev/account"
	// FinalizerState keeps a deleted Flink resource until its job has stopped and its state has been
	// recorded.
	FinalizerState = "stoker.dev/state"
	// FinalizerOutcome keeps a deleted driver pod until its outcome is stored in the job's status.
	FinalizerOutcome = "stoker.dev/outcome"
	// FinalizerLogCopy keeps a Spark job for a few seconds after its end, so that the Stoker server can copy the rest
	// of its log.
	FinalizerLogCopy = "stoker.dev/log-copy"
)
