package kinds

import (
	"time"

	networkingv1 "k8s.io/api/networking/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/podsecurity"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/status/timers"
)

// Settings holds the administrator's settings for all jobs. A change of a setting never counts as an edit of a job.
// The table in internal/cli/settings gives each setting its flag and its chart value.
type Settings struct {
	// ServiceAccounts says which ServiceAccounts jobs may name, and how Stoker generates others.
	ServiceAccounts rbac.ServiceAccounts
	// Cleanup holds the retention times of a job that sets none.
	Cleanup timers.Retention
	// MaxRetention caps the retention times of every job, unless it is nil.
	MaxRetention *time.Duration
	// TimeToLive applies to a SparkApplication without timeToLiveSeconds.
	TimeToLive *time.Duration
	// SidecarGrace applies to a job without sidecarGracePeriodSeconds.
	SidecarGrace *time.Duration
	// MaxMemoryMiB applies to a Spark job without failurePolicy.onOutOfMemory, unless it is zero.
	MaxMemoryMiB int64
	// OpenShift says that the cluster assigns each pod's user and fsGroup.
	OpenShift bool
	// IsRestricted says that the job's namespace enforces the Pod Security level "restricted". The administrator sets
	// the value for namespaces that name no level, and the operator replaces the value for each namespace that does.
	IsRestricted bool
	// DisruptionBudgets lets a job ask for a PodDisruptionBudget.
	DisruptionBudgets bool
	Ingress           IngressSettings
	Batch             BatchSettings
	Placeholders      PlaceholderSettings
	// SparkDefaults holds default properties for every SparkApplication.
	SparkDefaults map[string]string
	// PartialRestart applies an edit of the executors' placement to a running job, without a restart.
	PartialRestart bool
	// RemoteSubmit is nil unless SparkApplications go through a submitter.
	RemoteSubmit *RemoteSubmit
	// MaxTrackedExecutors lowers the number of ended executors that a status lists, unless it is zero.
	MaxTrackedExecutors int
	// MaxActiveRuns caps the active runs of each schedule, unless it is zero.
	MaxActiveRuns int
	// RunNameUnit is the unit of the timestamp in the name of a schedule's run.
	RunNameUnit time.Duration
	// Kueue lets a job ask for a place in one of Kueue's queues.
	Kueue bool
	// StackableVersion is the Stackable release whose image a resource gets if it names none.
	StackableVersion string
	// SecretsByLabel lets the operator list Secrets, to find the Secret of a Stackable secretClass by its label.
	SecretsByLabel bool
	// FailureRules are the administrator's rules for the causes of failures.
	FailureRules diagnose.Rules
	// FlinkDefaults holds default options for every Flink resource.
	FlinkDefaults map[string]string
	// FlinkLogFiles holds logging configuration by file name, for each Flink cluster without spec.logConfiguration.
	FlinkLogFiles map[string]string
	// FlinkTLS lets the operator read the Secret with a JobManager's certificate.
	FlinkTLS bool
	History  HistorySettings
}

// HistorySettings says what jobs do for the Stoker server.
type HistorySettings struct {
	Enabled bool
	// EventLogDirectory, if set, is where Spark jobs write the event logs from which the Spark history server shows them.
	EventLogDirectory string
	// EventLogProperties holds the default properties that a job needs to write there.
	EventLogProperties map[string]string
}

// IngressSettings configures the Ingresses of Spark jobs.
type IngressSettings struct {
	// URLFormat is the template for the URL of each job's UI. If it is empty, no UI gets an Ingress.
	URLFormat string
	ClassName string
	// TLS applies to a job that names no certificates.
	TLS []networkingv1.IngressTLS
	// Annotations applies to a job that gives no annotations.
	Annotations map[string]string
}

// BatchSettings configures gang scheduling.
type BatchSettings struct {
	Enabled bool
	// Coscheduling names the schedulers that have the coscheduling plugin.
	Coscheduling []string
	// Default is the batch scheduler of a job that names none.
	Default string
}

// PlaceholderSettings configures the pods that make nodes and images ready for a Spark job that is about to need them.
type PlaceholderSettings struct {
	Enabled bool
	// PriorityClass names a class with a lower priority than any real pod has.
	PriorityClass string
}

// RemoteSubmit configures the submission of jobs through a submitter, which creates the driver's objects.
type RemoteSubmit struct {
	// Master is the URL at which the submitter reaches the API server.
	Master string
	// LoadDefaults makes the submitter read its own spark-defaults.conf too.
	LoadDefaults bool
}

// DefaultSettings returns the settings that apply if the administrator changes none.
func DefaultSettings() *Settings {
	return &Settings{
		ServiceAccounts:   rbac.DefaultServiceAccounts(),
		DisruptionBudgets: true,
		Batch:             BatchSettings{Coscheduling: []string{"kube-scheduler", "scheduler-plugins-scheduler"}},
		RunNameUnit:       time.Nanosecond,
		StackableVersion:  "26.3.0",
		FlinkDefaults:     map[string]string{},
	}
}

// PodSecurityDefaults returns the defaults for the security context of a job's pods, or nil if the namespace needs
// none. imageUserID is the user to run as, or zero if the image names its user by a number.
func (s *Settings) PodSecurityDefaults(imageUserID int64) *podsecurity.Defaults {
	switch {
	case !s.IsRestricted:
		return nil
	case s.OpenShift:
		return &podsecurity.Defaults{}
	default:
		return &podsecurity.Defaults{UserID: imageUserID}
	}
}

// The RBAC features that a setting turns on, and that the permissions in descriptors depend on.
const (
	FeatureBatchScheduling rbac.Feature = "batch-scheduling"
	FeatureKueue           rbac.Feature = "kueue"
	FeatureSecretsByLabel  rbac.Feature = "secrets-by-label"
	FeatureFlinkTLS        rbac.Feature = "flink-rest-tls"
)

// Features returns the RBAC features that the settings turn on.
func (s *Settings) Features() []rbac.Feature {
	switches := []struct {
		feature rbac.Feature
		isOn    bool
	}{
		{rbac.GeneratedServiceAccounts, s.ServiceAccounts.Generate},
		{rbac.NamespacedJobRoles, s.ServiceAccounts.RoleKind == rbac.KindRole},
		{rbac.ClusterJobRoles, s.ServiceAccounts.RoleKind == rbac.KindClusterRole},
		{rbac.DisruptionBudgets, s.DisruptionBudgets},
		{rbac.Placeholders, s.Placeholders.Enabled},
		{FeatureBatchScheduling, s.Batch.Enabled},
		{FeatureKueue, s.Kueue},
		{FeatureSecretsByLabel, s.SecretsByLabel},
		{FeatureFlinkTLS, s.FlinkTLS},
		{rbac.History, s.History.Enabled},
	}

	var features []rbac.Feature
	for _, setting := range switches {
		if setting.isOn {
			features = append(features, setting.feature)
		}
	}
	return features
}
