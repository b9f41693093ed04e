package dialect

import (
	"time"

	networkingv1 "k8s.io/api/networking/v1"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// Settings is what an administrator has settled for all jobs. No change to it is an edit of any.
type Settings struct {
	Accounts access.Accounts
	// Cleanup applies where a job says nothing, and MostRetention whatever it says.
	Cleanup       lifecycle.Cleanup
	MostRetention *time.Duration
	// TimeToLive applies to a SparkApplication that has none.
	TimeToLive *time.Duration
	// DisruptionBudgets lets a job ask for one.
	DisruptionBudgets bool
	Ingress           IngressSettings
	Batch             BatchSettings
	// SparkDefaults lies under every SparkApplication's configuration.
	SparkDefaults spark.Conf
	// PartialRestart lets a running job take an edit of where its executors are placed.
	PartialRestart bool
	// Delegation is nil unless SparkApplications go through a submitter.
	Delegation *spark.Delegation
	// KeptExecutors lowers the number of ended executors that a status lists, unless it is zero.
	KeptExecutors int
	// MostActiveRuns caps the active runs of each schedule, unless it is zero.
	MostActiveRuns int
	// RunNameUnit is the unit of the time in the name of a schedule's run.
	RunNameUnit time.Duration
	// Kueue lets a job ask for a place in a queue.
	Kueue bool
	// StackableVersion is the release whose image a job of that API gets if it names none.
	StackableVersion string
	// SecretsByLabel lets the operator list Secrets, to find the one of a class.
	SecretsByLabel bool
	// FlinkDefaults lies under every Flink resource's configuration.
	FlinkDefaults map[string]string
	// FlinkTLS lets the operator read the Secret with a JobManager's certificate.
	FlinkTLS bool
}

// IngressSettings shape the Ingresses of Spark jobs.
type IngressSettings struct {
	// URLFormat is empty unless each UI gets one.
	URLFormat string
	ClassName string
	// TLS and Annotations apply where a job has none.
	TLS         []networkingv1.IngressTLS
	Annotations map[string]string
}

// BatchSettings say which schedulers start jobs as gangs.
type BatchSettings struct {
	Enabled bool
	// Coscheduling names the schedulers that have that plugin.
	Coscheduling []string
	// Default is the scheduler of a job that names none.
	Default string
}

// DefaultSettings returns the settings of an install that changes none.
func DefaultSettings() *Settings {
	return &Settings{
		Accounts: access.DefaultAccounts(), DisruptionBudgets: true, RunNameUnit: time.Nanosecond, FlinkDefaults: map[string]string{},
		StackableVersion: "26.3.0",
		Batch:            BatchSettings{Coscheduling: []string{"kube-scheduler", "scheduler-plugins-scheduler"}},
	}
}
