package operator

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect"
)

// releaseFlags are the flags of `stoker release`.
type releaseFlags struct {
	connection connectionFlags
	apis       []string
	// selection says which objects lose their finalizers.
	selection controller.FinalizerScope
}

// ReleaseCommand returns `stoker release`.
func ReleaseCommand() *cobra.Command {
	f := &releaseFlags{}
	command := &cobra.Command{
		Use:   "release",
		Short: "Remove Stoker's finalizers from driver pods and jobs",
		Long: "Remove Stoker's finalizers from driver pods and jobs, " +
			"so that they can be deleted once no operator reconciles them.\n" +
			"Running jobs continue. The chart runs this command when it is uninstalled, " +
			"and when its list of namespaces shrinks.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command.Context(), command.OutOrStdout()) },
	}

	flags := command.Flags()
	f.connection.add(flags)
	flags.StringSliceVar(&f.apis, "apis", registry.DefaultAPINames(), "the APIs whose objects are released")
	flags.StringSliceVar(&f.selection.Namespaces, "namespaces", nil, "the namespaces to act in; by default all")
	flags.StringSliceVar(&f.selection.Except, "except", nil, "namespaces to leave out")
	flags.BoolVar(&f.selection.SkipForbidden, "skip-forbidden", false,
		"skip a listed namespace in which the caller has no role, such as one that was deleted")
	flags.StringVar(&f.selection.Instance, "instance", "",
		"remove only the finalizers that the installation of this name has added; by default those of any")
	return command
}

func (f *releaseFlags) run(ctx context.Context, out io.Writer) (err error) {
	if f.selection.Namespaces, err = parseNamespaces(f.selection.Namespaces); err != nil {
		return err
	}
	descriptors, err := registry.Select(f.apis)
	if err != nil {
		return err
	}
	kubeClient, _, err := f.connection.newClient()
	if err != nil {
		return err
	}

	// A Spark job has its finalizer on its driver pod. A Flink resource has the finalizer itself.
	var driverPods, flinkResources int
	for _, descriptor := range descriptors {
		released, err := controller.RemoveFinalizers(ctx, kubeClient, kubeClient, descriptor.Type, f.selection)
		if err != nil {
			return err
		}
		if dialect.IsJobKind(descriptor) {
			driverPods += released
		} else {
			flinkResources += released
		}
	}
	if slices.ContainsFunc(descriptors, dialect.IsJobKind) {
		released, err := controller.RemoveUnlabelledFinalizers(ctx, kubeClient, kubeClient, f.selection)
		if err != nil {
			return err
		}
		driverPods += released
	}

	_, err = fmt.Fprintf(out, "Driver pods released: %d\nFlink resources released: %d\n", driverPods, flinkResources)
	return err
}
