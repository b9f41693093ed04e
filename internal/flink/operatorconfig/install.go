package operatorconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
)

// InstallOptions holds the options that apply to the whole install, and that only an administrator may set.
type InstallOptions struct {
	// ReconcileInterval is the time between two reconciliations of a job that is running.
	ReconcileInterval time.Duration
	// ProgressCheckInterval is the time between two reconciliations of a job that is starting, stopping or upgrading.
	ProgressCheckInterval time.Duration

	// RequestTimeout limits one request to Flink's REST API.
	RequestTimeout time.Duration
	// SubmissionTimeout limits the submission of a session job.
	SubmissionTimeout time.Duration
	// CleanupTimeout limits the removal of a cluster.
	CleanupTimeout time.Duration

	Jars  JarPolicy
	Route Route
	// AllowedZooKeepers holds the glob patterns of the ZooKeeper servers that Stoker may connect to.
	AllowedZooKeepers []string
}

// Route says how the operator reaches a JobManager's REST API.
type Route struct {
	// UsesService sends requests to the cluster's REST Service. A service mesh with strict mTLS refuses requests that
	// are sent to a pod's address.
	UsesService bool
}

const (
	// KeyUseService is the option that sets Route.UsesService.
	KeyUseService = flinkconfig.OperatorPrefix + "flink.client.use-service"
	// KeyAllowedZooKeepers is the option that lists the ZooKeeper servers that Stoker may connect to.
	KeyAllowedZooKeepers = flinkconfig.OperatorPrefix + "zookeeper.allowed-hosts"
)

// ReadInstallOptions returns the install-wide options from the administrator's defaults.
func ReadInstallOptions(settings *kinds.Settings) InstallOptions {
	return newReader(flinkconfig.GeneralDefaults(settings).SilentReader()).installOptions()
}

func (r reader) installOptions() InstallOptions {
	const minDuration = 10 * time.Millisecond
	duration := func(name string, fallback time.Duration) time.Duration {
		return max(r.Duration(r.key(name), fallback), minDuration)
	}
	return InstallOptions{
		ReconcileInterval:     duration("reconcile.interval", 15*time.Second),
		ProgressCheckInterval: duration("observer.progress-check.interval", 2*time.Second),
		RequestTimeout:        duration("flink.client.timeout", 10*time.Second),
		SubmissionTimeout:     duration("job.submission.timeout", 10*time.Minute),
		CleanupTimeout:        duration("resource.cleanup.timeout", 15*time.Minute),
		AllowedZooKeepers:     r.lowerCaseList(r.register(KeyAllowedZooKeepers)),
		Jars:                  r.jarPolicy(),
		Route:                 Route{UsesService: r.Bool(r.register(KeyUseService), false)},
	}
}

// CheckDefaults validates the administrator's defaults, so that a mistake is reported once and not on every job.
func CheckDefaults(settings *kinds.Settings) finding.List {
	findings := checkDefaultValues(settings)
	for _, key := range slices.Sorted(maps.Keys(settings.FlinkDefaults)) {
		prohibition, isForbidden := flinkconfig.Forbidden(key)
		switch {
		case isForbidden:
			findings.AddError(key, prohibition.Problem, prohibition.Remedy)
		case key == flinkconfig.KeyArtifactHeaders:
			findings.AddWarning(key, "this is ignored: it would be sent to any address that a job names",
				"put it on the jobs that need it")
		case flinkconfig.HasInvalidLayer(key):
			const remedy = "write it like %[1]snamespace.team-a.KEY or %[1]sflink-version.v1_19+.KEY"
			findings.AddError(key, "this names neither a namespace nor a version",
				fmt.Sprintf(remedy, flinkconfig.LayerPrefix))
		}
	}
	return findings
}

// checkDefaultValues reads the general defaults as if a spec held them, because only a spec's keys get warnings.
// Each finding names a key in place of a field.
func checkDefaultValues(settings *kinds.Settings) finding.List {
	const specPrefix = "spec."
	asSpec := flinkconfig.Config{}
	for key, value := range flinkconfig.GeneralDefaults(settings) {
		asSpec[key] = flinkconfig.Value{Text: value.Text, Field: specPrefix + key}
	}

	var specFindings finding.List
	config := asSpec.Reader(&specFindings)
	_, known := readOptions(config, settings, TaskManagerCapacity{})
	known.isAdministrator = true
	warnOfIgnoredKeys(config, known)

	var findings finding.List
	for _, f := range specFindings {
		f.Field = strings.TrimPrefix(f.Field, specPrefix)
		f.Field = strings.TrimPrefix(f.Field, flinkconfig.DefaultFieldPrefix)
		findings.Add(f)
	}
	return findings
}
