package cli

import (
	"github.com/spf13/cobra"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/apis"
)

func crdsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "crds",
		Short:   "Print the CustomResourceDefinitions",
		Example: "  stoker crds | kubectl apply -f -",
		Args:    cobra.NoArgs,
	}
	names := addAPIsFlag(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error {
		kinds, err := apis.Select(*names)
		if err != nil {
			return err
		}
		for _, kind := range kinds {
			crd, err := charts.CRD(kind.CRD())
			if err != nil {
				return err
			}
			if _, err := command.OutOrStdout().Write(append([]byte("---\n"), crd...)); err != nil {
				return err
			}
		}
		return nil
	}
	return command
}
