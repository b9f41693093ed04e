package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lint"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/view"
)

func lintCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lint -f FILE...",
		Short: "Find what is wrong with manifests, with file and line, without a cluster",
		Long: "Find what is wrong with manifests, with file and line, without a cluster. It exits with 1 if there is an error.\n" +
			"It takes the operator's flags that a verdict depends on. Other kinds are passed over.",
		Example: "  stoker lint -f jobs/*.yaml\n  kustomize build | stoker lint -f - --strict",
	}
	var isJSON bool
	addJSONSwitch(command, &isJSON)
	isStrict := command.Flags().Bool("strict", false, "exit with 1 on a warning too")
	input := newOfflineReader(command)
	command.RunE = func(_ *cobra.Command, more []string) error {
		if input.files = append(input.files, more...); len(input.files) == 0 {
			return errors.New("there is nothing to lint; pass -f FILE, or -f - for standard input")
		} else if err := input.settings.resolve(); err != nil {
			return err
		}
		problems, checked := input.lint()
		out, count := newScreen(command.OutOrStdout()), map[finding.Severity]int{}
		for _, problem := range problems {
			style := warned
			if count[problem.Severity]++; problem.Severity == finding.Error {
				style = alarmed
			}
			if !isJSON {
				out.line(strong.Render(problem.Place()+":"), style.Render(string(problem.Severity)+":"), view.Line(problem.Message()))
			}
		}
		if isJSON {
			if err := printItems(command.OutOrStdout(), problems); err != nil {
				return err
			}
		}
		tally := fmt.Sprintf("resources: %d, errors: %d, warnings: %d", checked, count[finding.Error], count[finding.Warning])
		if count[finding.Error] > 0 || *isStrict && len(problems) > 0 {
			return errors.New("lint has failed; " + tally)
		} else if checked == 0 {
			tally = noJobs
		}
		command.PrintErrln(tally)
		return nil
	}
	return command
}

// lint goes on past a file that cannot be read, so that one run shows all that is wrong.
func (r *jobReader) lint() (problems []lint.Problem, checked int) {
	var inputs []preview.Input
	order := map[string]int{}
	for i, file := range r.files {
		read, err := r.inputsOf(file)
		if order[nameOf(file)], inputs = i, append(inputs, read...); err != nil {
			problems = append(problems, lint.Unreadable(nameOf(file), err))
		}
	}
	found, checked := lint.Check(r.settings.Settings, inputs)
	problems = append(problems, found...)
	slices.SortStableFunc(problems, func(a, b lint.Problem) int { return order[a.File] - order[b.File] })
	return problems, checked
}
