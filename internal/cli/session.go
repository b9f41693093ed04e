package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/view"
)

// session is one run of a command that a person aims at a cluster.
type session struct {
	*inspect.Cluster
	command   *cobra.Command
	flags     clusterFlags
	namespace string
	isJSON    bool
	// These are set only by commands that have flags for them.
	isEverywhere bool
	timeout      time.Duration
	// out is for the result, and notes for what happens on the way.
	out, notes *screen
}

const interrupted = 130

// newSession gives the command kubectl's flags, and has it run with a connection.
func newSession(command *cobra.Command, run func(ctx context.Context, s *session, args []string) error) *session {
	s := &session{command: command}
	s.flags.addKubectls(command.Flags())
	_ = command.RegisterFlagCompletionFunc("namespace", s.completer(s.namespaces))
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := s.connect(); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		limited := ctx
		if s.timeout > 0 {
			var cancel func()
			limited, cancel = context.WithTimeout(ctx, s.timeout)
			defer cancel()
		}
		switch err := run(limited, s, args); {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return &exitError{errors.New("interrupted; what runs in the cluster goes on"), interrupted}
		case limited.Err() != nil:
			return fmt.Errorf("the %s of --timeout have passed; what runs in the cluster goes on", s.timeout)
		default:
			return s.Explain(err)
		}
	}
	return s
}

func (s *session) connect() error {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	config, namespace, err := s.flags.connect()
	if err != nil {
		return err
	}
	s.namespace, s.out, s.notes = namespace, newScreen(s.command.OutOrStdout()), newScreen(s.command.ErrOrStderr())
	config.WarningHandler = rest.NewWarningWriter(s.command.ErrOrStderr(), rest.WarningWriterOptions{Deduplicate: true})
	s.Cluster, err = inspect.Connect(config, configOf)
	return err
}

func (s *session) withJSON() *session {
	addJSONSwitch(s.command, &s.isJSON)
	return s
}

func (s *session) withAllNamespaces() *session {
	s.command.Flags().BoolVarP(&s.isEverywhere, "all-namespaces", "A", false, "take the jobs of all namespaces")
	return s
}

func (s *session) withTimeout(usual time.Duration) *session {
	s.command.Flags().DurationVar(&s.timeout, "timeout", usual, "how long to wait before giving up; 0 for no limit")
	return s
}

// withJobs completes the names of jobs.
func (s *session) withJobs() *session {
	s.command.ValidArgsFunction = s.completer(s.jobNames)
	return s
}

// scope returns the namespace to list, which is empty for all.
func (s *session) scope() string {
	if s.isEverywhere {
		return metav1.NamespaceAll
	}
	return s.namespace
}

// oneJob is the rule for the arguments of a command that takes a job.
func oneJob(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one job, as NAME or KIND/NAME; see %s --help", command.CommandPath())
	}
	return nil
}

func (s *session) completer(choices func(context.Context) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, start string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), 5*time.Second)
		defer cancel()
		if s.connect() != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return slices.DeleteFunc(choices(ctx), func(choice string) bool { return !strings.HasPrefix(choice, start) }), cobra.ShellCompDirectiveNoFileComp
	}
}

// jobNames gives a name that several jobs have with its kind.
func (s *session) jobNames(ctx context.Context) (names []string) {
	jobs, _, _ := s.List(ctx, s.namespace)
	for i, job := range jobs {
		name := job.Name
		if i > 0 && jobs[i-1].Name == name || i+1 < len(jobs) && jobs[i+1].Name == name {
			name = job.Ref()
		}
		names = append(names, cobra.CompletionWithDesc(name, job.KindName()+", "+string(job.State)))
	}
	return names
}

func (s *session) namespaces(ctx context.Context) (names []string) {
	if list, err := s.Core.CoreV1().Namespaces().List(ctx, metav1.ListOptions{}); err == nil {
		for _, namespace := range list.Items {
			names = append(names, namespace.Name)
		}
	}
	return names
}

// await waits for a job, through any outage.
func (s *session) await(ctx context.Context, job *view.Job, isDone func(*view.Job) bool) (*view.Job, error) {
	return s.Await(ctx, job, isDone, func(err error) { s.notes.line(warned.Render("warning:"), view.Line(err.Error())+"; trying again") })
}
