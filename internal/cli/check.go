package cli

import (
	"context"
	"fmt"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/checkup"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check",
		Short: "Check that the install is sound, or what a migration to it would change",
		Long: "Check the versions, the CRDs, the operator's permissions, the webhook, and what a replaced operator has left.\n" +
			"List the live manifests that Stoker would refuse or run differently: those of all namespaces, or of --namespace.\n" +
			"It changes nothing, and exits with 1 if there is an error. For manifests that no Stoker watches yet, it takes the operator's flags.",
		Example: "  stoker check\n  stoker check --pre --namespace team-a --enable-batch-scheduler",
		Args:    cobra.NoArgs,
	}
	var options checkup.Options
	command.Flags().BoolVar(&options.IsBeforeInstall, "pre", false, "check only Kubernetes and the manifests, before Stoker is installed")
	settings := addSettingsFlags(command.Flags())
	newSession(command, func(ctx context.Context, s *session, _ []string) error {
		if err := settings.resolve(); err != nil {
			return err
		}
		options.Settings, options.Namespace = settings.Settings, s.flags.overrides.Context.Namespace
		results, err := checkup.Run(ctx, s.Cluster, options)
		if err != nil {
			return err
		} else if !s.isJSON {
			s.out.results(results)
		} else if err := printItems(command.OutOrStdout(), results); err != nil {
			return err
		}
		if failed := slices.DeleteFunc(results, func(r checkup.Result) bool { return r.Level != checkup.Error }); len(failed) > 0 {
			return fmt.Errorf("the check has failed; errors: %d", len(failed))
		}
		return nil
	}).withJSON()
	return command
}

func (s *screen) results(results []checkup.Result) {
	styles := map[checkup.Level]lipgloss.Style{checkup.OK: good, checkup.Warning: warned, checkup.Error: alarmed}
	var rows [][]string
	for _, result := range results {
		if rows = append(rows, []string{styles[result.Level].Render(string(result.Level)), result.Check, result.Message}); result.Remedy != "" {
			rows = append(rows, []string{"", "", faint.Render(result.Remedy)})
		}
	}
	s.table("", rows)
}
