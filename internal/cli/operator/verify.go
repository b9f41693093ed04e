package operator

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/rbac"
)

// verifyFlags are the flags of `stoker rbac verify`.
type verifyFlags struct {
	identityFlags
	connection         connectionFlags
	unrelatedNamespace string
	tolerated          []string
}

func verifyCommand() *cobra.Command {
	f := &verifyFlags{}
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check that the caller has the permissions of an identity, and no others",
		Long: "Check that the caller has the permissions of an identity, and no others: " +
			"in its own namespace, in the watched ones and\n" +
			"in an unrelated one. `helm test` runs this under each of the chart's ServiceAccounts.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command) },
	}

	flags := command.Flags()
	f.add(flags)
	f.connection.add(flags)
	flags.StringVar(&f.unrelatedNamespace, "foreign-namespace", metav1.NamespaceSystem,
		"an unrelated namespace, in which the caller should have only its cluster-wide permissions")
	flags.StringSliceVar(&f.tolerated, "tolerate", nil,
		"resources that this cluster opens to every ServiceAccount, such as '*.openshift.io'")
	return command
}

func (f *verifyFlags) run(command *cobra.Command) error {
	kubeClient, ownNamespace, err := f.connection.newClient()
	if err != nil {
		return err
	}
	identity, install, err := f.resolve(ownNamespace)
	if err != nil {
		return err
	}

	needs := install.Needs(identity)
	if identity == rbac.Job {
		needs = rbac.Needs(ownNamespace, f.jobPermissions())
	}
	namespaces := sets.List(sets.New(ownNamespace, f.unrelatedNamespace).Insert(install.Namespaces...))
	result, err := accessreview.Verify(command.Context(), kubeClient, needs, namespaces, f.tolerated)
	if err != nil {
		return err
	}

	for _, need := range result.Missing {
		where := cmp.Or(need.Namespace, "all namespaces")
		command.PrintErrf("missing: %s in %s, so %s\n", need.Action, where, need.IfMissing)
	}
	for _, action := range result.Excess {
		command.PrintErrf("wrongly granted: %s in %s\n", action, action.Namespace)
	}
	if len(result.Missing) > 0 || len(result.Excess) > 0 {
		return fmt.Errorf("this is not what the %s needs: %d permissions are missing and %d wrongly granted",
			identity, len(result.Missing), len(result.Excess))
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "All %d permissions of the %s are granted, and nothing else in %v.\n",
		len(needs), identity, namespaces)
	return err
}
