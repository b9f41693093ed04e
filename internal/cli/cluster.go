package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"stoker.dev/stoker/charts"
)

// clusterFlags are the flags of a command that talks to a cluster.
type clusterFlags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	// Only a server has flags for these.
	qps   float32
	burst int
}

func (c *clusterFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "the kubeconfig file; by default kubectl's, or else the pod's own account")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "the context of the kubeconfig to use")
}

// addKubectls adds the rest of kubectl's. Help shows only the namespace, or they would bury a command's own.
func (c *clusterFlags) addKubectls(flags *pflag.FlagSet) {
	c.add(flags)
	flags.StringVarP(&c.overrides.Context.Namespace, "namespace", "n", "", "the namespace; by default the context's. kubectl's other flags work too")
	names, others := clientcmd.RecommendedConfigOverrideFlags(""), pflag.NewFlagSet("", pflag.ContinueOnError)
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&c.overrides, others, names)
	others.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(others)
}

func (c *clusterFlags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
}

// contextName returns the fallback for a connection that has no context.
func (c *clusterFlags) contextName(fallback string) string {
	all, _ := c.loader().RawConfig()
	return cmp.Or(c.overrides.CurrentContext, all.CurrentContext, fallback)
}

// connect returns the connection to the cluster, and the namespace that it defaults to.
func (c *clusterFlags) connect() (*rest.Config, string, error) {
	loader := c.loader()
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("there is no cluster to talk to; pass --kubeconfig, set KUBECONFIG, or run in a pod")
	} else if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig's namespace: %w", err)
	}
	// The API server's priority and fairness throttles better than a client can.
	if config.QPS = -1; c.qps > 0 {
		config.QPS, config.Burst = c.qps, c.burst
	}
	config.UserAgent = "stoker/" + charts.Version()
	return config, namespace, nil
}

// client is connect for a command that is no server.
func (c *clusterFlags) client() (client.Client, string, error) {
	config, namespace, err := c.connect()
	if err != nil {
		return nil, "", err
	}
	log.SetLogger(logr.Discard())
	api, err := client.New(config, client.Options{})
	if err != nil {
		return nil, "", fmt.Errorf("creating the client: %w", err)
	}
	return api, namespace, nil
}

// serverFlags are the flags that the operator, the webhook and the submitter share.
type serverFlags struct {
	clusterFlags
	probeAddress string
	logging      zap.Options
}

func (s *serverFlags) add(flags *pflag.FlagSet) {
	s.clusterFlags.add(flags)
	flags.StringVar(&s.probeAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; 0 for nowhere")
	flags.Float32Var(&s.qps, "kube-api-qps", 0, "the most requests a second to the API server; by default there is no limit")
	flags.IntVar(&s.burst, "kube-api-burst", 30, "the most requests at once under --kube-api-qps")
	s.logging = zap.Options{TimeEncoder: zapcore.RFC3339NanoTimeEncoder, StacktraceLevel: zapcore.PanicLevel}
	logging := flag.NewFlagSet("", flag.ContinueOnError)
	s.logging.BindFlags(logging)
	flags.AddGoFlagSet(logging)
}

// start returns a context that holds the process's logger, and ends when the process is told to stop.
func (s *serverFlags) start() (context.Context, logr.Logger) {
	logger := zap.New(zap.UseFlagOptions(&s.logging))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	ctx := logr.NewContext(signals.SetupSignalHandler(), logger)
	// Go follows the container's CPU limit by itself, but not its memory limit. Either can change under a running pod.
	if _, err := memlimit.Set(memlimit.WithRefreshInterval(ctx, time.Minute)); err != nil {
		logger.V(1).Info("Running without a memory limit", "because", err.Error())
	}
	return ctx, logger.WithValues("version", charts.Version())
}
