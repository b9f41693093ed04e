package v1

// The labels, annotations and finalizers that Stoker sets.
const (
	// LabelKind names the kind of job that an object was made for. Stoker caches only objects that carry it.
	LabelKind = "stoker.dev/kind"
	// LabelJob names the job that an object was made for.
	LabelJob = "stoker.dev/job"
	// LabelAttempt holds the number of the attempt that an object was made for.
	LabelAttempt = "stoker.dev/attempt"
	// LabelUI marks the objects that expose a job's UI. They go as soon as the run ends.
	LabelUI = "stoker.dev/ui"
	// LabelStanding marks the Services of a server, which outlive every attempt.
	LabelStanding = "stoker.dev/standing"
	// LabelLogTail marks what keeps the end of a failed driver's log. It outlives its attempt, until cleanup.
	LabelLogTail = "stoker.dev/log-tail"
	// AnnotationSparkContainer names the container of a pod that runs Spark.
	AnnotationSparkContainer = "stoker.dev/spark-container"
	// AnnotationSparkVersion tells a submitter, in the driver's template, which Spark the image holds.
	AnnotationSparkVersion = "stoker.dev/spark-version"
	// AnnotationSubmission holds the id of the request that a submitter created a driver for.
	AnnotationSubmission = "stoker.dev/submission"
	// AnnotationFingerprint identifies the spec that an object was last written from, on one that follows edits.
	AnnotationFingerprint = "stoker.dev/fingerprint"
	// AnnotationOwnKeys, beside it, lists the annotations that came from that spec, so that an edit can take one away.
	AnnotationOwnKeys = "stoker.dev/own-annotations"
	// AnnotationConfiguration identifies, in a StatefulSet's template, what its pods read only as they start.
	AnnotationConfiguration = "stoker.dev/configuration"
	// AnnotationApplyEdits is "now" on a job whose edits and suspension are not to wait for its next attempt.
	AnnotationApplyEdits = "stoker.dev/apply-edits"
	// AnnotationRunNow starts a run of a schedule each time that its value changes.
	AnnotationRunNow = "stoker.dev/run-now"
	// AnnotationTick holds the time that a schedule's run is for.
	AnnotationTick = "stoker.dev/tick"
	// AnnotationServed marks a CRD as Stoker's own. Its value is the API's name in --apis.
	AnnotationServed = "stoker.dev/api"
	// CategoryServed marks it too, for an operator that may not read CRDs: discovery shows categories to everyone.
	CategoryServed = "stoker"
	// AnnotationHolder names the install of Stoker that put its finalizer on an object.
	AnnotationHolder = "stoker.dev/held-by"
	// AnnotationDeclared spells out, for people, what a binding records of a job's declarations.
	AnnotationDeclared = "stoker.dev/declared"
	// AnnotationRestorePoint holds the newest known path of a Flink job's state, on a ConfigMap that outlives its resource.
	AnnotationRestorePoint = "stoker.dev/restore-point"
	// AnnotationInitialPaths, beside it, holds a digest of each initialSavepointPath that the job has had.
	AnnotationInitialPaths = "stoker.dev/initial-savepoint-paths"
	// AnnotationSessionJob, beside it, holds a session job's id in Flink.
	AnnotationSessionJob = "stoker.dev/session-job"
	// AnnotationReported, beside it, is "true" once that resource is being deleted and its path has been reported.
	AnnotationReported = "stoker.dev/reported"
	// AnnotationDeleted, beside it, says when that resource was then seen to be gone.
	AnnotationDeleted = "stoker.dev/deleted"
	// AnnotationSampled says, on the ConfigMap with an autoscaler's samples, when the last was asked for.
	AnnotationSampled = "stoker.dev/sampled"
	// AnnotationTemplate identifies, on one colour of a blue/green deployment, the template that it was made from.
	AnnotationTemplate = "stoker.dev/template"
	// AnnotationStart, beside it, holds the number of the start that it was created for.
	AnnotationStart = "stoker.dev/start"
	// AnnotationParallelism holds, as JSON, the parallelism of each vertex that a new deployment's autoscaler begins with.
	AnnotationParallelism = "stoker.dev/parallelism"
	// GateAccount keeps a driver that a submitter has created off the nodes until its account has its roles.
	GateAccount = "stoker.dev/account"

	// FinalizerState holds a Flink resource until its job has been stopped and its state accounted for.
	FinalizerState = "stoker.dev/state"
	// FinalizerOutcome holds a driver pod until its outcome is stored in the job's status.
	FinalizerOutcome = "stoker.dev/outcome"
)
