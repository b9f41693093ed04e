// Package cli holds the commands of the stoker binary.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/apis"
)

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	root := &cobra.Command{
		Use:           "stoker",
		Short:         "A Kubernetes operator for Apache Spark",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl stoker"}
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(controllerCommand(), crdsCommand(), releaseCommand(), renderCommand(), versionCommand())
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return 0
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(command.OutOrStdout(), "stoker %s (%s%s %s/%s)\n",
				charts.Version(), commit(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}

func commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("commit %.12s, ", setting.Value)
			}
		}
	}
	return ""
}

func addAPIsFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringSlice("apis", apis.Default(), "the APIs to serve")
}

// clusterFlags are the flags of a command that talks to a cluster.
type clusterFlags struct {
	kubeconfig, context string
	namespaces          []string
}

func (c *clusterFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "the kubeconfig file; by default kubectl's, or else the pod's own account")
	flags.StringVar(&c.context, "context", "", "the context of the kubeconfig to use")
	flags.StringSliceVar(&c.namespaces, "namespaces", nil, "the namespaces to act in; by default all")
}

// connect returns the connection to the cluster, and the namespace that it defaults to.
func (c *clusterFlags) connect() (*rest.Config, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: c.context})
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
	config.QPS = -1
	config.UserAgent = "stoker/" + charts.Version()
	return config, namespace, nil
}

// scope returns the namespaces to act in, and none for all. As upstream, an empty item means all.
func (c *clusterFlags) scope() ([]string, error) {
	if slices.Contains(c.namespaces, "") {
		return nil, nil
	}
	for _, namespace := range c.namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return nil, fmt.Errorf("--namespaces: %q is not the name of a namespace; give names with commas between them", namespace)
		}
	}
	return c.namespaces, nil
}
