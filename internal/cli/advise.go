package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/cli/output"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
)

// adviseOptions is one run of `stoker advise`.
type adviseOptions struct {
	session
	format string
	limit  int
}

var adviseFormats = []string{"text", "json", "patch"}

func adviseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "advise [JOB]",
		Short: "Say which sizes a job needs, or rank jobs by what they waste",
		Long: "Say which memory, cores and number of executors a job needs, from its recent runs, with the evidence,\n" +
			"the saving and a patch. JOB is a schedule, or any run of a recurring job. Without JOB, rank the jobs by\n" +
			"the saving. This needs the history, and changes nothing.",
		Example: "  stoker advise nightly\n  stoker advise -A\n" +
			"  kubectl patch scheduledsparkapp nightly --type merge --patch \"$(stoker advise nightly -o patch)\"",
		Args: cobra.MaximumNArgs(1),
	}

	o := &adviseOptions{}
	flags := command.Flags()
	flags.StringVarP(&o.format, "output", "o", "text", "the `format`: text, json, or patch for only a JSON merge patch")
	flags.IntVar(&o.limit, "limit", 50, "the most jobs to rank")
	o.attach(command, o.run)
	o.addAllNamespacesFlag()
	_ = command.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(adviseFormats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (o *adviseOptions) validate(args []string) error {
	switch {
	case !slices.Contains(adviseFormats, o.format):
		return fmt.Errorf("--output: %q is not a format; write text, json or patch", o.format)
	case o.format == "patch" && len(args) == 0:
		return errors.New("--output patch is for one job; name the job")
	case o.allNamespaces && len(args) > 0:
		return errors.New("--all-namespaces ranks all jobs; for one job, name its namespace with --namespace")
	case o.limit < 1 || o.limit > history.MaxPageSize:
		return fmt.Errorf("--limit: write a number from 1 to %d", history.MaxPageSize)
	}
	return nil
}

func (o *adviseOptions) run(ctx context.Context, args []string) error {
	if err := o.validate(args); err != nil {
		return err
	}
	filter := &history.Filter{Namespace: o.listNamespace(), Limit: o.limit}
	if len(args) > 0 {
		if err := o.cluster.FilterByJob(ctx, filter, args[0]); err != nil {
			return err
		}
	}
	report, err := o.cluster.Advice(ctx, filter)
	switch {
	case err != nil:
		return err
	case len(args) > 0 && len(report.Items) == 0:
		return fmt.Errorf("no advice for %s: in the last %d days, the namespace %s has had no Spark application of that "+
			"name that has ended, and no such Flink application; `stoker history -n %[3]s` lists the runs",
			filter.Name, advice.Days, filter.Namespace)
	case o.format == "json":
		return output.PrintJSON(o.command.OutOrStdout(), report)
	case o.format == "patch":
		return o.printPatch(&report.Items[0])
	case len(args) > 0:
		o.stdout.PrintAdvice(&report.Items[0], report.Prices)
	default:
		o.stdout.PrintRanking(report, o.allNamespaces)
	}
	return nil
}

// printPatch prints an empty patch for a job that has the sizes that it needs, and fails if there is no advice.
func (o *adviseOptions) printPatch(item *advice.Advice) error {
	switch {
	case item.WhyNone != "":
		return fmt.Errorf("no advice for %s: %s", item.Job, item.WhyNone)
	case item.Patch == nil && item.Saving != (advice.Saving{}):
		return errors.New("the advised sizes need another edit too; `stoker advise` without --output says which")
	case item.Patch == nil:
		return output.PrintJSON(o.command.OutOrStdout(), struct{}{})
	}
	return output.PrintJSON(o.command.OutOrStdout(), item.Patch)
}
