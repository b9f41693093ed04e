package cli

import (
	"fmt"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/controller"
)

func releaseCommand() *cobra.Command {
	var cluster clusterFlags
	command := &cobra.Command{
		Use:   "release",
		Short: "Take Stoker's finalizer off all driver pods",
		Long: "Take Stoker's finalizer off all driver pods, so that they can be deleted once the operator is gone.\n" +
			"Running jobs go on. The chart does this when it is uninstalled.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			namespaces, err := cluster.scope()
			if err != nil {
				return err
			}
			config, _, err := cluster.connect()
			if err != nil {
				return err
			}
			log.SetLogger(logr.Discard())
			api, err := client.New(config, client.Options{})
			if err != nil {
				return fmt.Errorf("creating the client: %w", err)
			}
			total := 0
			for _, kind := range apis.All() {
				released, err := controller.Release(command.Context(), api, api, kind, namespaces)
				if err != nil {
					return err
				}
				total += released
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "Driver pods released: %d\n", total)
			return err
		},
	}
	cluster.add(command.Flags())
	return command
}
