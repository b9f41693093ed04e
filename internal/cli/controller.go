package cli

import (
	"cmp"
	"flag"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/controller"
)

func controllerCommand() *cobra.Command {
	command := &cobra.Command{Use: "controller", Short: "The operator", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		return command.Help()
	}}
	command.AddCommand(startCommand())
	return command
}

// startFlags carries upstream's names wherever upstream has the same flag.
type startFlags struct {
	cluster clusterFlags
	apis    *[]string
	options controller.Options
	logging zap.Options
	qps     float32
	burst   int
}

func startCommand() *cobra.Command {
	f := &startFlags{
		options: controller.Options{Clock: clock.RealClock{}, CRDCheckInterval: 5 * time.Second},
		logging: zap.Options{TimeEncoder: zapcore.RFC3339NanoTimeEncoder, StacktraceLevel: zapcore.PanicLevel},
	}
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
	f.cluster.add(flags)
	f.apis = addAPIsFlag(flags)
	options, election := &f.options, &f.options.Election
	flags.IntVar(&options.Workers, "controller-threads", 32, "how many jobs of a kind are worked on at once")
	flags.BoolVar(&options.DriverFinalizer, "driver-finalizer", true, "hold each driver pod until its outcome is stored")
	flags.BoolVar(&options.UIService, "enable-ui-service", true, "give each running job a Service for its UI")
	flags.StringVar(&options.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; 0 for nowhere")
	flags.StringVar(&options.ProbeAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; 0 for nowhere")
	flags.Float32Var(&f.qps, "kube-api-qps", 0, "the most requests a second to the API server; by default there is no limit")
	flags.IntVar(&f.burst, "kube-api-burst", 30, "the most requests at once under --kube-api-qps")
	flags.BoolVar(&election.Enabled, "leader-election", false, "work only while holding a lease, so that several replicas can run")
	flags.StringVar(&election.Name, "leader-election-lock-name", "stoker-lock", "the name of the lease")
	flags.StringVar(&election.Namespace, "leader-election-lock-namespace", "", "the namespace of the lease; by default the operator's own")
	flags.DurationVar(&election.LeaseDuration, "leader-election-lease-duration", 15*time.Second, "how long a lease lasts without renewal")
	flags.DurationVar(&election.RenewDeadline, "leader-election-renew-deadline", 10*time.Second, "how long a leader tries to renew it")
	flags.DurationVar(&election.RetryPeriod, "leader-election-retry-period", 2*time.Second, "the time between tries")

	logging := flag.NewFlagSet("", flag.ContinueOnError)
	f.logging.BindFlags(logging)
	flags.AddGoFlagSet(logging)
}

func (f *startFlags) run() (err error) {
	options := f.options
	if options.Workers < 1 {
		return fmt.Errorf("--controller-threads: %d would get no work done; give at least 1", options.Workers)
	}
	if options.Kinds, err = apis.Select(*f.apis); err != nil {
		return err
	}
	if options.Namespaces, err = f.cluster.scope(); err != nil {
		return err
	}
	config, namespace, err := f.cluster.connect()
	if err != nil {
		return err
	}
	options.Election.Namespace = cmp.Or(options.Election.Namespace, namespace)
	if f.qps > 0 {
		config.QPS, config.Burst = f.qps, f.burst
	}

	logger := zap.New(zap.UseFlagOptions(&f.logging))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	logger.Info("Starting", "version", charts.Version(), "apis", *f.apis, "namespaces", options.Namespaces)
	return controller.Run(logr.NewContext(signals.SetupSignalHandler(), logger), config, options)
}
