package controller

import (
	"slices"
	"time"

	"k8s.io/utils/clock"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/metrics"
	"stoker.dev/stoker/internal/submitter"
)

// Options configures the operator.
type Options struct {
	Kinds []*dialect.Kind
	Scope Scope
	// Instance tells this install's finalizers from another's.
	Instance string
	Settings dialect.Settings
	Workers  int
	Retries  Retries
	// CacheSyncTimeout is how long a kind's caches may take to fill before that is tried anew, or zero for two minutes.
	CacheSyncTimeout time.Duration
	// Submitter is set if Settings.Delegation is. DriverGrace is how long after its success a driver pod may appear.
	Submitter   *submitter.Client
	DriverGrace time.Duration
	// DriverFinalizer holds each driver pod until its outcome is stored.
	DriverFinalizer bool
	// Preflight checks the account that a job names.
	Preflight bool
	// LogTails reads a failed driver's log for its error, and keeps its end.
	LogTails  bool
	UIService bool
	Election  Election
	// Jobs may be nil. ShortNames has the series of queues and workers name a kind without its group.
	Jobs       *metrics.Jobs
	ShortNames bool
	// The addresses are "0" to serve nothing.
	Metrics                      metricsserver.Options
	ProbeAddress, ProfileAddress string
	// CRDCheckInterval is how often a kind's CRD is looked at, to see whether it is Stoker's.
	CRDCheckInterval time.Duration
	// Clock tells the time that decisions are made by.
	Clock clock.PassiveClock

	// herald is for Run to fill in, and optionalKinds for the supervisor.
	herald        *herald
	optionalKinds []builtin
}

// Install returns what an operator with these options needs permissions for.
func (o *Options) Install() access.Install {
	accounts := &o.Settings.Accounts
	install := access.Install{Namespaces: o.Scope.Watched(), Home: o.Election.Namespace, Lease: o.Election.Name, JobRolePrefix: accounts.RolePrefix}
	for _, kind := range o.Kinds {
		if install.Features = append(install.Features, access.Feature(kind.API), access.Jobs); kind.IsSpark() {
			install.Features = append(install.Features, access.Spark)
		}
	}
	for feature, on := range map[access.Feature]bool{
		access.ClusterWide:    len(install.Namespaces) == 0,
		access.Selector:       o.Scope.Selector != nil,
		access.LogTails:       o.LogTails,
		access.Budgets:        o.Settings.DisruptionBudgets,
		access.FlinkTLS:       o.Settings.FlinkTLS,
		access.Gangs:          o.Settings.Batch.Enabled,
		access.PartialRestart: o.Settings.PartialRestart && o.Settings.Delegation == nil,
		access.Kueue:          o.Settings.Kueue,
		access.SecretsByLabel: o.Settings.SecretsByLabel,
		access.Preflight:      o.Preflight,
		access.Election:       o.Election.Enabled,
		access.Generated:      accounts.Generate,
		access.Roles:          accounts.RoleKind == access.KindRole,
		access.ClusterRoles:   accounts.RoleKind == access.KindClusterRole,
	} {
		if on {
			install.Features = append(install.Features, feature)
		}
	}
	install.Features = slices.Compact(slices.Sorted(slices.Values(install.Features)))
	return install
}
