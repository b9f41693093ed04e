package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"stoker.dev/stoker/charts"
)

// kubectlFlags are kubectl's flags for choosing a cluster, a user and a namespace.
type kubectlFlags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

// addTo defines the flags. The help shows only the three most common, so that a command's own flags stand out.
func (k *kubectlFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&k.kubeconfig, "kubeconfig", "",
		"the kubeconfig file; by default kubectl's, or else the pod's own ServiceAccount")
	flags.StringVar(&k.overrides.CurrentContext, "context", "", "the context of the kubeconfig to use")
	flags.StringVarP(&k.overrides.Context.Namespace, "namespace", "n", "",
		"the namespace; by default the context's. kubectl's other flags work too")

	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	hidden := pflag.NewFlagSet("", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&k.overrides, hidden, names)
	hidden.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(hidden)
}

func (k *kubectlFlags) clientConfig() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = k.kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &k.overrides)
}

// contextName returns the name of the kubeconfig context in use, or "" if there is none, as in a pod.
func (k *kubectlFlags) contextName() string {
	kubeconfig, _ := k.clientConfig().RawConfig()
	return cmp.Or(k.overrides.CurrentContext, kubeconfig.CurrentContext)
}

// credentials returns the kubeconfig's present entry for the user, or nil if there is none, as in a pod.
func (k *kubectlFlags) credentials() *clientcmdapi.AuthInfo {
	kubeconfig, _ := k.clientConfig().RawConfig()
	kubeContext := kubeconfig.Contexts[k.contextName()]
	if kubeContext == nil {
		return nil
	}
	return kubeconfig.AuthInfos[cmp.Or(k.overrides.Context.AuthInfo, kubeContext.AuthInfo)]
}

// restConfig returns the configuration for clients, and the namespace of the flag, the context or the pod.
func (k *kubectlFlags) restConfig() (*rest.Config, string, error) {
	clientConfig := k.clientConfig()
	config, err := clientConfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("there is no cluster to talk to; pass --kubeconfig, set KUBECONFIG, or run in a pod")
	}
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}

	namespace, _, err := clientConfig.Namespace()
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig's namespace: %w", err)
	}

	// Client-side rate limiting is off, because the API server's priority and fairness does it better.
	config.QPS = -1
	config.UserAgent = "stoker/" + charts.Version()
	return config, namespace, nil
}
