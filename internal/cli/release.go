package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/controller"
)

func releaseCommand() *cobra.Command {
	var (
		cluster clusterFlags
		held    controller.Held
		names   []string
	)
	command := &cobra.Command{
		Use:   "release",
		Short: "Take Stoker's finalizers off driver pods and Flink resources",
		Long: "Take Stoker's finalizers off driver pods and Flink resources, so that they can be deleted once no operator looks after them.\n" +
			"Running jobs go on. The chart does this when it is uninstalled, and when its list of namespaces shrinks.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if held.Namespaces, err = namespaceList("--namespaces", held.Namespaces); err != nil {
				return err
			}
			kinds, err := apis.Select(names)
			if err != nil {
				return err
			}
			api, _, err := cluster.client()
			if err != nil {
				return err
			}
			ofSpark := map[bool]int{}
			for _, kind := range kinds {
				released, err := controller.Release(command.Context(), api, api, kind, held)
				if err != nil {
					return err
				}
				ofSpark[kind.IsSpark()] += released
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "Driver pods released: %d\nFlink resources released: %d\n", ofSpark[true], ofSpark[false])
			return err
		},
	}
	flags := command.Flags()
	cluster.add(flags)
	flags.StringSliceVar(&names, "apis", apis.Default(), "the APIs whose objects are released")
	flags.StringSliceVar(&held.Namespaces, "namespaces", nil, "the namespaces to act in; by default all")
	flags.StringSliceVar(&held.Except, "except", nil, "namespaces to leave out")
	flags.BoolVar(&held.SkipForbidden, "skip-forbidden", false, "pass over a listed namespace in which the caller has no role, such as one that is gone")
	flags.StringVar(&held.Holder, "instance", "", "release only what the install of this name holds; by default what any does")
	return command
}
