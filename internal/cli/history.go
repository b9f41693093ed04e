package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/cli/console"
	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/cli/output"
	"stoker.dev/stoker/internal/history"
)

// historyOptions is one run of `stoker history`.
type historyOptions struct {
	session
	filter                runFilter
	state                 string
	limit                 int
	printManifest, openUI bool
}

func historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "history [JOB]",
		Short: "List past and present runs, including those of deleted jobs",
		Long: "List past and present runs, including those of deleted jobs, newest first.\n" +
			"`stoker status`, `why`, `logs` and `rerun` take the name of a deleted job, and with --run the ID of any run.",
		Example: "  stoker history\n  stoker history -A --state failed --since 24h\n  stoker history --schedule nightly\n" +
			"  stoker history etl --ui",
		Args: cobra.MaximumNArgs(1),
	}

	o := &historyOptions{}
	flags := command.Flags()
	o.filter.addFlags(flags, "the runs that were created")
	flags.StringVar(&o.state, "state", "", "select the runs in this state, such as failed, succeeded or deleted")
	flags.StringVar(&o.filter.Cause, "cause", "", "select the runs with this cause, such as OutOfMemory")
	flags.IntVar(&o.limit, "limit", 50, "list at most that many runs; 0 for all")
	flags.BoolVar(&o.printManifest, "manifest", false,
		"print the manifest of the job's newest run, or of the one in --run")
	flags.BoolVar(&o.openUI, "ui", false,
		"serve the Spark UI of that run on this machine, until you interrupt the command")
	command.MarkFlagsMutuallyExclusive("manifest", "ui")
	o.attach(command, o.run)
	o.addOutputFlag()
	o.addAllNamespacesFlag()
	o.addRunFlag()
	return command
}

func (o *historyOptions) run(ctx context.Context, args []string) error {
	if !o.printManifest && !o.openUI && o.runID == "" {
		return o.list(ctx, args)
	}
	if len(args) == 0 || o.allNamespaces || !o.printManifest && !o.openUI {
		return errors.New("--manifest and --ui need one job and its namespace, and --run needs one of them; " +
			"`stoker status JOB --run ID` shows a run")
	}
	run, err := o.cluster.FindRun(ctx, o.namespace, args[0], o.runID, false)
	switch {
	case err != nil:
		return err
	case o.openUI:
		return o.serveSparkUI(ctx, run)
	}
	return o.printManifestOf(run.Run)
}

func (o *historyOptions) list(ctx context.Context, args []string) error {
	filter, err := o.filter.resolve(ctx, &o.session, args)
	if err != nil {
		return err
	}
	if filter.State, err = history.ParseState(o.state); err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	if o.limit < 0 {
		return errors.New("--limit: write a number of runs, or 0 for all")
	}

	var runs []history.Summary
	for hasMore := true; hasMore; hasMore = filter.Continue != "" && len(runs) != o.limit {
		filter.Limit = max(o.limit-len(runs), 0)
		page, err := o.cluster.ListRuns(ctx, filter)
		if errors.Is(err, jobclient.ErrHistoryOff) || errors.Is(err, jobclient.ErrHistoryDown) {
			o.printRemainingEvents(ctx, filter)
		}
		if err != nil {
			return err
		}
		runs, filter.Continue = append(runs, page.Items...), page.Continue
	}

	switch {
	case o.jsonOutput:
		return output.PrintJSONItems(o.command.OutOrStdout(), runs)
	case len(runs) == 0:
		o.stderr.Println("No run matches.")
	default:
		o.stdout.PrintRuns(runs, o.allNamespaces, time.Now())
	}
	if filter.Continue != "" {
		o.stderr.PrintNote("There are older runs. --limit lists more.")
	}
	return nil
}

func (o *historyOptions) printRemainingEvents(ctx context.Context, filter *history.Filter) {
	const maxEvents = 50
	if events := o.cluster.RemainingEvents(ctx, filter.Namespace, filter.Name); len(events) > 0 {
		o.stderr.Println("These are the newest events of jobs, which Kubernetes keeps for about an hour:")
		o.stderr.PrintEvents(events[max(len(events)-maxEvents, 0):], time.Now())
	}
}

func (o *historyOptions) printManifestOf(run *history.Run) error {
	text, err := run.Manifest()
	if err == nil && !o.jsonOutput {
		text, err = yaml.JSONToYAML(text)
	}
	if err != nil {
		return err
	}
	if len(run.RedactedFields) > 0 {
		o.stderr.PrintWarning("the history keeps no secrets; fill in " + strings.Join(run.RedactedFields, ", "))
	}
	_, err = o.command.OutOrStdout().Write(text)
	return err
}

func (o *historyOptions) serveSparkUI(ctx context.Context, run *history.RunResponse) error {
	if !run.HasSparkUI {
		return fmt.Errorf("the history has no Spark UI of this run of %s; a Spark job has one if the chart value "+
			"history.sparkUI.eventLogDir was set when the job started, and the job has no event log of its own", run.Name)
	}
	server, err := console.Listen(ctx, func() console.Source { return o.cluster }, o.cluster.Host(), o.namespace, 0)
	if err != nil {
		return err
	}
	if err := o.printURL(server.SparkUIURL(&run.Summary)); err != nil {
		return err
	}
	o.stderr.PrintNote("Open that address, and keep it to yourself. Ctrl-C ends the command.")
	return server.Serve(ctx)
}
