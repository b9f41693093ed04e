package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/cli/apply"
	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/cli/operator"
	"stoker.dev/stoker/internal/cli/output"
	"stoker.dev/stoker/internal/cli/terminal"
	"stoker.dev/stoker/internal/jobview"
)

// exitCodeInterrupted is the shell's exit code for a process that SIGINT has ended.
const exitCodeInterrupted = 130

// session is what all the commands that talk to a cluster share: their common flags, the connection and the output.
// The type of each such command embeds a session.
type session struct {
	command *cobra.Command

	kubectlFlags kubectlFlags
	// Each of these flags exists only if the command adds it.
	jsonOutput    bool
	allNamespaces bool
	timeout       time.Duration
	runID         string

	// endsItsWork says that an interrupted command leaves nothing running in the cluster.
	endsItsWork bool

	// connect sets the remaining fields.
	cluster   *jobclient.Client
	namespace string
	// stdout is for the command's result, and stderr for progress and warnings.
	stdout, stderr *terminal.Writer
}

// attach gives a command kubectl's flags, and makes the command connect to the cluster and then call run.
func (s *session) attach(command *cobra.Command, run func(ctx context.Context, args []string) error) {
	s.command = command
	s.kubectlFlags.addTo(command.Flags())
	_ = command.RegisterFlagCompletionFunc("namespace", s.completionFunc(s.namespaceNames))

	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := s.connect(); err != nil {
			return err
		}

		signalCtx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		ctx := signalCtx
		if s.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(signalCtx, s.timeout)
			defer cancel()
		}

		err := run(ctx, args)
		switch {
		case err == nil:
			return nil
		case signalCtx.Err() != nil && s.endsItsWork:
			return &exitError{errors.New("interrupted"), exitCodeInterrupted}
		case signalCtx.Err() != nil:
			return &exitError{errors.New("interrupted; the work in the cluster continues"), exitCodeInterrupted}
		case ctx.Err() != nil:
			return fmt.Errorf("the %s of --timeout have passed; the work in the cluster continues", s.timeout)
		default:
			s.explainMissingJob(ctx, err)
			return s.cluster.Explain(err)
		}
	}
}

// connect reads the kubeconfig and sets up the client and the output. It sends no request.
func (s *session) connect() error {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	config, namespace, err := s.kubectlFlags.restConfig()
	if err != nil {
		return err
	}
	config.WarningHandler = rest.NewWarningWriter(s.command.ErrOrStderr(), rest.WarningWriterOptions{Deduplicate: true})

	s.namespace = namespace
	s.stdout = terminal.NewWriter(s.command.OutOrStdout())
	s.stderr = terminal.NewWriter(s.command.ErrOrStderr())
	s.cluster, err = jobclient.New(config, operator.ParseArguments)
	return err
}

func (s *session) applier() *apply.Applier {
	return &apply.Applier{Cluster: s.cluster, Stderr: s.stderr}
}

func (s *session) addOutputFlag() { output.AddTextOrJSONFlag(s.command, &s.jsonOutput) }

func (s *session) addAllNamespacesFlag() {
	s.command.Flags().BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "include the jobs of all namespaces")
}

func (s *session) addTimeoutFlag(defaultTimeout time.Duration) {
	s.command.Flags().DurationVar(&s.timeout, "timeout", defaultTimeout,
		"how long to wait before giving up; 0 for no limit")
}

// listNamespace returns the namespace in which to list jobs. It is empty with --all-namespaces.
func (s *session) listNamespace() string {
	if s.allNamespaces {
		return metav1.NamespaceAll
	}
	return s.namespace
}

// findJob returns the job that an argument of the form NAME or KIND/NAME means.
func (s *session) findJob(ctx context.Context, argument string) (*jobview.Job, error) {
	return s.cluster.Find(ctx, s.namespace, argument)
}

// exactlyOneJob validates the arguments of a command that takes one job.
func exactlyOneJob(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one job, as NAME or KIND/NAME; see %s --help", command.CommandPath())
	}
	return nil
}
