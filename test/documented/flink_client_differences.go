package documented

// FlinkClientDifferences lists how Stoker's objects differ from those that Flink's client creates. The patterns that
// recognize each difference are in test/differential, under the same name.
var FlinkClientDifferences = []Difference{
	{
		Name: "Owners",
		Reason: "The resource owns all, and the Deployment nothing, so that what its pods mount can be created " +
			"before it.",
	},
	{
		Name:   "Stoker's labels",
		Reason: "They say which attempt an object belongs to, and keep all others out of the cache.",
	},
	{
		Name: "The client's options",
		Reason: "Its own attachment, the paths of its template files, and options that it sets to their defaults " +
			"or to nothing are left out.",
	},
	{
		Name:   "Startup probe",
		Reason: "The JobManager has one, so that one which has never started can be told from one which has.",
	},
}
