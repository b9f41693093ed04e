package flinkconfig

// ProblemReadsOperatorDisk is the finding for an option that names a file which Flink's client would read.
const ProblemReadsOperatorDisk = "the file would be read from the operator's disk"

// Prohibition says why an option may not be set, and what to do instead.
type Prohibition struct {
	Problem, Remedy string
}

var (
	choosesCluster   = Prohibition{"a deployment cannot choose the cluster or the namespace that it runs in", "remove it"}
	choosesClusterID = Prohibition{"the id is always the resource's name", "remove it"}

	prohibitions = map[string]Prohibition{
		"kubernetes.namespace":                      choosesCluster,
		"kubernetes.context":                        choosesCluster,
		"kubernetes.config.file":                    choosesCluster,
		"kubernetes.cluster-id":                     choosesClusterID,
		"high-availability.cluster-id":              choosesClusterID,
		"kubernetes.pod-template-file":              {ProblemReadsOperatorDisk, "use spec.podTemplate"},
		"kubernetes.pod-template-file.default":      {ProblemReadsOperatorDisk, "use spec.podTemplate"},
		"kubernetes.pod-template-file.jobmanager":   {ProblemReadsOperatorDisk, "use spec.jobManager.podTemplate"},
		"kubernetes.pod-template-file.taskmanager":  {ProblemReadsOperatorDisk, "use spec.taskManager.podTemplate"},
		"kubernetes.artifacts.local-upload-enabled": {ProblemReadsOperatorDisk, "put the jar in the image, or at a URL"},
	}
)

// Forbidden reports whether neither a manifest nor an administrator may set an option, and why.
func Forbidden(key string) (Prohibition, bool) {
	prohibition, isForbidden := prohibitions[key]
	return prohibition, isForbidden
}
