package operator

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/registry"
)

// CRDsCommand returns `stoker crds`.
func CRDsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "crds",
		Short:   "Print the CustomResourceDefinitions",
		Example: "  stoker crds | kubectl apply -f -",
		Args:    cobra.NoArgs,
	}
	apis := addAPIsFlag(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error { return printCRDs(command.OutOrStdout(), *apis) }
	return command
}

func printCRDs(out io.Writer, apis []string) error {
	descriptors, err := registry.Select(apis)
	if err != nil {
		return err
	}
	for _, descriptor := range descriptors {
		crd, err := charts.CRD(descriptor.CRDName())
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", crd); err != nil {
			return err
		}
	}
	return nil
}
