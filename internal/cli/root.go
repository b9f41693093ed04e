// Package cli holds the commands of the stoker binary.
package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/charts"
)

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	root := &cobra.Command{
		Use:           "stoker",
		Short:         "A Kubernetes operator for Apache Spark and Apache Flink",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl stoker"}
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(
		group("controller", "The operator", startCommand()), group("webhook", "The validation of jobs as they are applied", webhookCommand()),
		group("submitter", "The creation of Spark drivers on request", submitterCommand()),
		crdsCommand(), rbacCommand(), releaseCommand(), renderCommand(), versionCommand(),
	)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return 0
}

// group returns a command that only holds others. Without RunE, cobra would take a misspelt one for a request for help.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(commands...)
	return command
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
