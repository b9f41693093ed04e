package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/flink"
)

type startFlags struct {
	installFlags
	server serverFlags
	qps    float32
	burst  int
}

func startCommand() *cobra.Command {
	f := &startFlags{}
	command := &cobra.Command{
		Use:   "start",
		Short: "Run the operator, in a cluster or from a kubeconfig",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return f.run() },
	}
	f.add(command.Flags())
	return command
}

func (f *startFlags) add(flags *pflag.FlagSet) {
	f.server.add(flags)
	f.installFlags.add(flags)
	options, election := &f.options, &f.options.Election
	flags.StringVar(&options.Instance, "instance", "stoker", "the name of this install, where a cluster has several")
	flags.IntVar(&options.Workers, "controller-threads", 32, "how many jobs of a kind are worked on at once")
	flags.BoolVar(&options.DriverFinalizer, "driver-finalizer", true, "hold each driver pod until its outcome is stored")
	flags.BoolVar(&options.UIService, "enable-ui-service", true, "give each running job a Service for its UI")
	flags.StringVar(&options.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; 0 for nowhere")
	flags.Float32Var(&f.qps, "kube-api-qps", 0, "the most requests a second to the API server; by default there is no limit")
	flags.IntVar(&f.burst, "kube-api-burst", 30, "the most requests at once under --kube-api-qps")
	flags.StringVar(&election.Namespace, "leader-election-lock-namespace", "", "the namespace of the lease; by default the operator's own")
	flags.DurationVar(&election.LeaseDuration, "leader-election-lease-duration", 15*time.Second, "how long a lease lasts without renewal")
	flags.DurationVar(&election.RenewDeadline, "leader-election-renew-deadline", 10*time.Second, "how long a leader tries to renew it")
	flags.DurationVar(&election.RetryPeriod, "leader-election-retry-period", 2*time.Second, "the time between tries")
}

func (f *startFlags) run() error {
	if _, err := f.resolve(); err != nil {
		return err
	}
	options := f.options
	options.Clock, options.CRDCheckInterval, options.ProbeAddress = clock.RealClock{}, 5*time.Second, f.server.probeAddress
	if options.Workers < 1 {
		return fmt.Errorf("--controller-threads: %d would get no work done; give at least 1", options.Workers)
	}
	config, namespace, err := f.server.connect()
	if err != nil {
		return err
	}
	options.Election.Namespace = cmp.Or(options.Election.Namespace, namespace)
	if f.qps > 0 {
		config.QPS, config.Burst = f.qps, f.burst
	}

	ctx, logger := f.server.start()
	logger.Info("Starting", "apis", *f.apis, "namespaces", options.Scope.Namespaces, "namespaceSelector", f.selector)
	for _, ignored := range flink.CheckDefaults(&options.Settings) {
		logger.Info("A default for Flink has no effect", "because", ignored.String())
	}
	return controller.Run(ctx, config, options)
}
