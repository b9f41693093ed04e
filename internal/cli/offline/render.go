package offline

import (
	"errors"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/output"
)

// RenderCommand returns `stoker render`.
func RenderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render -f FILE",
		Short: "Print the objects that a job's first attempt would get, without a cluster",
		Long: "Print the objects that a job's first attempt would get, without a cluster.\n" +
			"What a job refers to, such as a template, is taken from the input. " +
			"Other kinds are skipped. Warnings and errors go to standard error.",
		Example: "  stoker render -f job.yaml\n  kustomize build | stoker render -f - -o json",
	}

	var printer output.ObjectPrinter
	printer.AddFlag(command.Flags())
	reader := newReaderWithSettings(command)

	command.RunE = func(*cobra.Command, []string) error {
		if len(reader.Files) == 0 {
			return errors.New("there is nothing to render; pass -f FILE, or -f - for standard input")
		}
		jobs, err := reader.renderJobs(output.Compact)
		if err != nil {
			return err
		}

		var objects []runtime.Object
		for _, job := range jobs {
			objects = append(objects, job.Objects...)
		}
		return printer.Print(command.OutOrStdout(), objects)
	}
	return command
}
