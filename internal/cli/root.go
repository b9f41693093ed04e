// Package cli holds the commands of the stoker binary.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/view"
)

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	root := Root()
	switch program := filepath.Base(os.Args[0]); {
	// kubectl asks a program of that name for a plugin's completions.
	case strings.HasPrefix(program, "kubectl_complete-"):
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	case strings.HasPrefix(program, "kubectl-"):
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl stoker"}
	}

	err := root.Execute()
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "error:", strings.Join(strings.Fields(view.Line(err.Error())), " "))
	if coded, is := errors.AsType[*exitError](err); is {
		return coded.code
	}
	return 1
}

// Root returns the command that holds all others.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           "stoker",
		Short:         "A Kubernetes operator for Apache Spark and Apache Flink",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cobra.EnableCommandSorting = false
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	addGroup(root, "Jobs:", runCommand(), statusCommand(), whyCommand(), logsCommand(), savepointCommand(), suspendCommand(true), suspendCommand(false),
		consoleCommand())
	addGroup(root, "Manifests, without a cluster:", lintCommand(), renderCommand(), rbacCommand())
	addGroup(root, "The install:", checkCommand(), reportCommand(), crdsCommand(), releaseCommand(),
		group("controller", "The operator", startCommand()), group("webhook", "The validation of jobs as they are applied", webhookCommand()),
		group("submitter", "The creation of Spark drivers on request", submitterCommand()))
	root.AddCommand(versionCommand())
	return root
}

// exitError has the process end with a code other than 1.
type exitError struct {
	error
	code int
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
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
			_, err := fmt.Fprintln(command.OutOrStdout(), versionLine())
			return err
		},
	}
}

func versionLine() string {
	return fmt.Sprintf("stoker %s (%s%s %s/%s)", charts.Version(), commit(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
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
