package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/utils/clock"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/metrics"
	"stoker.dev/stoker/internal/view"
)

type startFlags struct {
	installFlags
	server     serverFlags
	metrics    metricsFlags
	delegate   delegateFlags
	ofKubeflow metrics.KubeflowOptions
	// hasKubeflowSeries is the flag that upstream needs for any of its metrics.
	hasKubeflowSeries bool
}

func startCommand() *cobra.Command {
	f := &startFlags{}
	command := &cobra.Command{
		Use:   "start",
		Short: "Run the operator, in a cluster or from a kubeconfig",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return f.run(command.Flags()) },
	}
	f.add(command.Flags())
	return command
}

func (f *startFlags) add(flags *pflag.FlagSet) {
	f.server.add(flags)
	f.installFlags.add(flags)
	f.delegate.add(flags)
	f.addMetricsFlags(flags)
	options, election := &f.options, &f.options.Election
	flags.StringVar(&options.Instance, "instance", "stoker", "the name of this install, where a cluster has several")
	flags.IntVar(&options.Workers, "controller-threads", 32, "the most jobs of a kind that are worked on at once")
	flags.BoolVar(&options.DriverFinalizer, "driver-finalizer", true, "hold each driver pod until its outcome is stored")
	flags.BoolVar(&options.UIService, "enable-ui-service", true, "give each running job a Service for its UI")
	flags.IntVar(&f.settings.KeptExecutors, "max-tracked-executor-per-app", 100, "the most ended executors that a status lists, up to 100; live ones always are")
	flags.DurationVar(&options.DriverGrace, "driver-pod-creation-grace-period", 10*time.Second, "how long after a submitter's success its driver pod may appear")
	flags.DurationVar(&options.CacheSyncTimeout, "cache-sync-timeout", 2*time.Minute, "how long a Spark kind's caches may take to fill before that is tried anew")
	flags.StringVar(&options.ProfileAddress, "pprof-bind-address", "0", "where to serve Go's profiles; 0 for nowhere")

	flags.IntVar(&options.Retries.PerSecond, "workqueue-ratelimiter-bucket-qps", 0,
		"the most retries a second after errors, over all jobs of a kind; by default there is no limit")
	flags.IntVar(&options.Retries.Burst, "workqueue-ratelimiter-bucket-size", 100, "the most such retries at once")
	flags.DurationVar(&options.Retries.LongestWait, "workqueue-ratelimiter-max-delay", 0, "the longest wait for such a retry; a job's own grows to a minute")

	flags.StringVar(&election.Namespace, "leader-election-lock-namespace", "", "the namespace of the lease; by default the operator's own")
	flags.DurationVar(&election.LeaseDuration, "leader-election-lease-duration", 15*time.Second, "how long a lease lasts without renewal")
	flags.DurationVar(&election.RenewDeadline, "leader-election-renew-deadline", 10*time.Second, "how long a leader tries to renew it")
	flags.DurationVar(&election.RetryPeriod, "leader-election-retry-period", 2*time.Second, "the time between tries")
}

func (f *startFlags) addMetricsFlags(flags *pflag.FlagSet) {
	f.metrics.add(flags, ":8080")
	series := &f.ofKubeflow
	flags.BoolVar(&f.hasKubeflowSeries, "enable-metrics", true, "serve the series spark_application_* and spark_executor_* too")
	flags.StringVar(&series.Prefix, "metrics-prefix", "", "what goes before the names of those series")
	flags.StringSliceVar(&series.Labels, "metrics-labels", nil, "the labels of a job that those series carry; namespace stands for its namespace")
	flags.Float64SliceVar(&series.SubmitBuckets, "metrics-job-submit-latency-buckets", []float64{0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256},
		"the buckets, in seconds, of the time until a job has its driver pod")
	flags.Float64SliceVar(&series.StartBuckets, "metrics-job-start-latency-buckets", []float64{30, 60, 90, 120, 150, 180, 210, 240, 270, 300},
		"the buckets, in seconds, of the time until its driver runs")
	flags.BoolVar(&f.options.ShortNames, "short-controller-names", false,
		"name Spark's queues and workers in metrics without their group, as the Kubeflow operator does; by default true if --enable-metrics is given")
}

// complete returns the options but for what takes a cluster.
func (f *startFlags) complete(flags *pflag.FlagSet) (options controller.Options, err error) {
	if !f.options.UIService && f.settings.Ingress.URLFormat != "" {
		f.settings.Ingress.URLFormat, f.settings.notes = "", append(f.settings.notes, "--ingress-url-format counts only with --enable-ui-service")
	}
	f.settings.KeptExecutors = max(f.settings.KeptExecutors, 1)
	if _, err := f.resolve(); err != nil {
		return options, err
	}
	options = f.options
	options.Clock, options.CRDCheckInterval, options.ProbeAddress = clock.RealClock{}, 5*time.Second, f.server.probeAddress
	if options.Workers < 1 {
		return options, fmt.Errorf("--controller-threads: %d would get no work done; give at least 1", options.Workers)
	}
	if !flags.Changed("short-controller-names") {
		options.ShortNames = flags.Changed("enable-metrics")
	}
	if options.Metrics, err = f.metrics.server(); err != nil {
		return options, err
	}
	series := &f.ofKubeflow
	for _, label := range series.Labels {
		if label == "le" || label == "quantile" {
			return options, fmt.Errorf("--metrics-labels: %q is a label of Prometheus' own; leave it out", label)
		}
	}
	if !f.hasKubeflowSeries {
		series = nil
	}
	if options.Jobs, err = metrics.NewJobs(ctrlmetrics.Registry, options.Clock, options.Kinds, series); err != nil {
		return options, fmt.Errorf("--metrics-prefix and --metrics-labels: %w", err)
	}
	if options.Settings.Delegation != nil {
		options.Submitter, err = f.delegate.resolve()
		return options, err
	}
	for _, name := range []string{"driver-pod-creation-grace-period", "submitter-service-url"} {
		if flags.Changed(name) {
			f.settings.notes = append(f.settings.notes, "--"+name+" counts only with the gate "+gateSubmitter)
		}
	}
	return options, nil
}

// configOf says what an installed operator's arguments mean. It may be of another release, with flags that this one lacks.
func configOf(args []string) (view.Config, error) {
	f, flags := &startFlags{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	f.add(flags)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	if err := flags.Parse(args); err != nil {
		return view.Config{}, err
	}
	// That file is in the operator's pod, and not here.
	delete(f.settings.gates, gateDefaults)
	install, err := f.resolve()
	if err != nil {
		return view.Config{}, err
	}
	options := &f.options
	return view.Config{
		Instance: options.Instance, Kinds: options.Kinds, Namespaces: options.Scope.Namespaces, Selector: options.Scope.Selector,
		Jobs: options.Scope.Jobs, Settings: &options.Settings, Install: install,
	}, nil
}

// gcPercent is below Go's 100, by which garbage would take more memory than the caches do.
const gcPercent = 75

func (f *startFlags) run(flags *pflag.FlagSet) error {
	options, err := f.complete(flags)
	if err != nil {
		return err
	}
	config, namespace, err := f.server.connect()
	if err != nil {
		return err
	}
	options.Election.Namespace = cmp.Or(options.Election.Namespace, namespace)

	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, logger := f.server.start()
	logger.Info("Starting", "apis", *f.apis, "namespaces", options.Scope.Namespaces, "namespaceSelector", f.selector, "jobSelector", f.jobSelector)
	logInert(logger, flags, f.settings.notes)
	for _, ignored := range flink.CheckDefaults(&options.Settings) {
		logger.Info("A default for Flink has no effect", "because", ignored.String())
	}
	if delegation := options.Settings.Delegation; delegation != nil {
		delegation.Master = config.Host
		logger.Info("Waiting for the submitter")
		if err := f.delegate.await(ctx); err != nil || ctx.Err() != nil {
			return err
		}
	}
	return controller.Run(ctx, config, options)
}
