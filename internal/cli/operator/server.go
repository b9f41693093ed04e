package operator

import (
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

// connectionFlags say how a command reaches the API server.
type connectionFlags struct {
	kubeconfig string
	context    string
	// qps and burst limit the rate of requests. Only the servers have flags for them.
	qps   float32
	burst int
}

func (c *connectionFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "",
		"the kubeconfig file; by default kubectl's, or else the pod's own ServiceAccount")
	flags.StringVar(&c.context, "context", "", "the context of the kubeconfig to use")
}

// restConfig returns the configuration for clients, and the namespace of the context or of the pod.
func (c *connectionFlags) restConfig() (*rest.Config, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: c.context}
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)

	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("there is no cluster to talk to; pass --kubeconfig, set KUBECONFIG, or run in a pod")
	}
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig's namespace: %w", err)
	}

	// The client does not throttle by default, because the API server's priority and fairness does it better.
	config.QPS = -1
	if c.qps > 0 {
		config.QPS = c.qps
		config.Burst = c.burst
	}
	config.UserAgent = "stoker/" + charts.Version()
	return config, namespace, nil
}

// newClient returns a client without a cache, and the namespace of the context or of the pod.
func (c *connectionFlags) newClient() (client.Client, string, error) {
	config, namespace, err := c.restConfig()
	if err != nil {
		return nil, "", err
	}
	// controller-runtime complains if it has no logger. Only the first logger counts, so a server keeps its own.
	log.SetLogger(logr.Discard())
	kubeClient, err := client.New(config, client.Options{})
	if err != nil {
		return nil, "", fmt.Errorf("creating the client: %w", err)
	}
	return kubeClient, namespace, nil
}

// serverFlags are the flags that the operator, the webhook and the submitter share.
type serverFlags struct {
	connectionFlags
	probeAddress string
	logging      zap.Options
}

func (s *serverFlags) add(flags *pflag.FlagSet) {
	s.connectionFlags.add(flags)
	flags.StringVar(&s.probeAddress, "health-probe-bind-address", ":8081",
		"where to serve /healthz and /readyz; 0 for nowhere")
	flags.Float32Var(&s.qps, "kube-api-qps", 0,
		"the maximum number of requests per second to the API server; by default there is no limit")
	flags.IntVar(&s.burst, "kube-api-burst", 30, "the maximum burst of requests under --kube-api-qps")

	s.logging = zap.Options{TimeEncoder: zapcore.RFC3339NanoTimeEncoder, StacktraceLevel: zapcore.PanicLevel}
	loggingFlags := flag.NewFlagSet("", flag.ContinueOnError)
	s.logging.BindFlags(loggingFlags)
	flags.AddGoFlagSet(loggingFlags)
}

// setUpProcess sets up logging, signal handling and Go's memory limit. The returned context carries the logger, and
// is cancelled when the process is told to stop.
func (s *serverFlags) setUpProcess() (context.Context, logr.Logger) {
	logger := zap.New(zap.UseFlagOptions(&s.logging))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	ctx := logr.NewContext(signals.SetupSignalHandler(), logger)

	// Go follows the container's CPU limit by itself, but not its memory limit. Either can change while a pod runs.
	if _, err := memlimit.Set(memlimit.WithRefreshInterval(ctx, time.Minute)); err != nil {
		logger.V(1).Info("Running without a memory limit", "because", err.Error())
	}
	return ctx, logger.WithValues("version", charts.Version())
}
