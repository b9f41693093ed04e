// Package cli defines the commands of the stoker binary. Each command has a file of its own name, here or in package
// offline or operator. The other subpackages hold the logic that only commands use.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	// The image has no files but the programs, so they bring the public certificate authorities with them.
	_ "golang.org/x/crypto/x509roots/fallback"

	"stoker.dev/stoker/internal/cli/offline"
	"stoker.dev/stoker/internal/cli/operator"
	"stoker.dev/stoker/internal/jobview"
)

// Main runs the command line of this process, and returns its exit code.
func Main(root *cobra.Command) int {
	program := filepath.Base(os.Args[0])
	switch {
	case strings.HasPrefix(program, "kubectl_complete-"):
		// kubectl runs a program of that name to get a plugin's completions.
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	case strings.HasPrefix(program, "kubectl-"):
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl stoker"}
	}

	err := root.Execute()
	if err == nil {
		return 0
	}

	words := strings.Fields(jobview.SanitizeLine(err.Error()))
	fmt.Fprintln(os.Stderr, "error:", strings.Join(words, " "))
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return 1
}

// exitError is an error that makes the process exit with a specific code.
type exitError struct {
	error
	code int
}

// Root returns the command that has all other commands as its subcommands.
func Root() *cobra.Command { return RootWithServer(operator.ExecuteStokerServerCommand()) }

// RootWithServer is Root with another command as `stoker server start`.
func RootWithServer(startServer *cobra.Command) *cobra.Command {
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

	addHelpGroup(root, "Jobs:",
		submitCommand(),
		runCommand(),
		rerunCommand(),
		statusCommand(),
		whyCommand(),
		logsCommand(),
		historyCommand(),
		usageCommand(),
		adviseCommand(),
		savepointCommand(),
		restoreCommand(),
		suspendCommand(),
		resumeCommand(),
		consoleCommand(),
		imageCommand(),
	)
	addHelpGroup(root, "Manifests, without a cluster:",
		offline.LintCommand(),
		offline.RenderCommand(),
		offline.RBACCommand(),
	)
	addHelpGroup(root, "The install:",
		checkCommand(),
		reportCommand(),
		operator.CRDsCommand(),
		operator.ReleaseCommand(),
		parentCommand("controller", "The operator", operator.ControllerCommand()),
		parentCommand("webhook", "The validation of jobs as they are applied", operator.WebhookCommand()),
		parentCommand("server", "The history of runs, and the shared console", startServer),
		parentCommand("submitter", "The creation of Spark drivers on request", operator.SubmitterCommand()),
	)
	root.AddCommand(versionCommand())
	return root
}

// addHelpGroup adds commands that the help lists together under a title.
func addHelpGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// parentCommand returns a command that only has subcommands.
func parentCommand(name, short string, subcommands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		// Without RunE, cobra would answer a misspelled subcommand with the help and no error.
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	parent.AddCommand(subcommands...)
	return parent
}
