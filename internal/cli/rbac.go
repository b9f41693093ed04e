package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/review"
)

// identityFlags say whose permissions are meant, and in what install.
type identityFlags struct {
	installFlags
	webhook  webhookAccessFlags
	identity string
	engines  []string
}

func (f *identityFlags) add(flags *pflag.FlagSet) {
	f.installFlags.add(flags)
	f.webhook.add(flags)
	flags.StringVar(&f.identity, "identity", string(access.Operator), "operator, webhook, submitter, or job for all that any job can need")
	flags.StringSliceVar(&f.engines, "engines", []string{string(access.Spark)}, "whose jobs are meant by --identity job: spark, flink or both")
}

func (f *identityFlags) resolve(home string) (access.Identity, access.Install, error) {
	identity := access.Identity(f.identity)
	install, err := f.installFlags.resolve()
	if !slices.Contains([]access.Identity{access.Operator, access.Webhook, access.Submitter, access.Job}, identity) {
		err = fmt.Errorf("--identity: there is none named %q; write operator, webhook, submitter or job", f.identity)
	}
	if identity == access.Submitter && len(install.Namespaces) == 0 && err == nil {
		err = errors.New("--namespaces: the submitter serves only those that are named; list them")
	}
	for _, engine := range f.engines {
		if len(access.JobFeatures(access.Feature(engine))) == 0 {
			err = fmt.Errorf("--engines: there is none named %q; write spark or flink", engine)
		}
	}
	install.Home, install.Secret, install.Configuration = home, f.webhook.secret, f.webhook.configuration
	if !f.webhook.fromFiles {
		install.Features = append(install.Features, access.OwnCertificate)
	}
	if f.webhook.quotas {
		install.Features = append(install.Features, access.Quotas)
	}
	return identity, install, err
}

// ofJobs returns all that the jobs of those engines can need.
func (f *identityFlags) ofJobs() (permissions []access.Permission) {
	for _, engine := range f.engines {
		permissions = append(permissions, access.OfJob(access.JobFeatures(access.Feature(engine)))...)
	}
	return permissions
}

func rbacCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rbac [-f FILE]",
		Short: "Print the smallest roles for a job, or for the operator",
		Long: "With -f, print the smallest Role for each job, and its binding if the job names an account.\n" +
			"Without, print the roles of an operator with these flags, and those that it binds generated accounts to.",
		Example: "  stoker rbac -f job.yaml | kubectl apply -f -\n  stoker rbac --namespaces team-a,team-b --leader-election",
		Args:    cobra.NoArgs,
	}
	var (
		flags              identityFlags
		output             printer
		namespace, account string
	)
	flags.add(command.Flags())
	output.add(command.Flags())
	input := &jobReader{command: command, settings: flags.settings}
	input.addFileFlag()
	command.Flags().StringVarP(&namespace, "namespace", "n", "",
		"the namespace of a job that names none (default default), or else that of the account (default stoker)")
	command.Flags().StringVar(&account, "account", "", "the account to bind; by default stoker, stoker-webhook, stoker-submitter, stoker-spark or stoker-flink")

	command.RunE = func(*cobra.Command, []string) (err error) {
		var objects []runtime.Object
		if len(input.files) > 0 {
			// A queue changes nothing that a driver does.
			input.namespace, input.settings.Kueue = cmp.Or(namespace, metav1.NamespaceDefault), true
			objects, err = rolesOfJobs(input)
		} else {
			objects, err = rolesOfInstall(&flags, cmp.Or(namespace, "stoker"), account)
		}
		if err != nil {
			return err
		}
		return output.print(command.OutOrStdout(), objects)
	}
	command.AddCommand(verifyCommand())
	return command
}

func rolesOfJobs(input *jobReader) (objects []runtime.Object, err error) {
	jobs, err := input.read()
	for _, job := range jobs {
		// A session job and a snapshot have no pods, and those of a StatefulSet ask nothing of the API server.
		if job.Role == "" {
			continue
		}
		meta := metav1.ObjectMeta{Namespace: job.Object.Namespace, Name: job.Role}
		if objects = append(objects, access.NewRole(meta, access.Rules(access.OfJob(job.Calls)))); job.Account != "" {
			objects = append(objects, access.NewBinding(meta, job.Object.Namespace, job.Account))
		}
	}
	return objects, err
}

func rolesOfInstall(flags *identityFlags, namespace, account string) ([]runtime.Object, error) {
	identity, install, err := flags.resolve(namespace)
	switch {
	case err != nil:
		return nil, err
	case identity == access.Webhook, identity == access.Submitter:
		return install.Grants(identity, cmp.Or(account, "stoker-"+string(identity))), nil
	case identity == access.Job:
		meta := metav1.ObjectMeta{Namespace: namespace, Name: cmp.Or(account, "stoker-"+strings.Join(flags.engines, "-"))}
		return []runtime.Object{access.NewRole(meta, access.Rules(flags.ofJobs())), access.NewBinding(meta, namespace, meta.Name)}, nil
	}
	return slices.Concat(install.Grants(identity, cmp.Or(account, "stoker")), install.JobRoles()), nil
}

func verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check that the caller has the permissions of an identity, and no others",
		Long: "Check that the caller has the permissions of an identity, and no others: in its own namespace, in the watched ones and\n" +
			"in a foreign one. `helm test` runs this under each of the chart's accounts.",
		Args: cobra.NoArgs,
	}
	var (
		flags     identityFlags
		cluster   clusterFlags
		foreign   string
		tolerated []string
	)
	flags.add(command.Flags())
	cluster.add(command.Flags())
	command.Flags().StringVar(&foreign, "foreign-namespace", metav1.NamespaceSystem, "a namespace where nothing is granted that is not granted everywhere")
	command.Flags().StringSliceVar(&tolerated, "tolerate", nil, "resources that this cluster opens to every account, such as '*.openshift.io'")

	command.RunE = func(*cobra.Command, []string) error {
		api, home, err := cluster.client()
		if err != nil {
			return err
		}
		identity, install, err := flags.resolve(home)
		if err != nil {
			return err
		}
		needs := install.Needs(identity)
		if identity == access.Job {
			needs = access.Needs(home, flags.ofJobs())
		}
		namespaces := slices.Compact(slices.Sorted(slices.Values(append([]string{home, foreign}, install.Namespaces...))))
		verdict, err := review.Verify(command.Context(), api, needs, namespaces, tolerated)
		if err != nil {
			return err
		}
		for _, need := range verdict.Missing {
			command.PrintErrf("missing: %s in %s, so %s\n", need.Action, cmp.Or(need.Namespace, "all namespaces"), need.Without)
		}
		for _, action := range verdict.Excess {
			command.PrintErrf("wrongly granted: %s in %s\n", action, action.Namespace)
		}
		if len(verdict.Missing)+len(verdict.Excess) > 0 {
			return fmt.Errorf("this is not what the %s needs: %d permissions are missing and %d wrongly granted", identity, len(verdict.Missing), len(verdict.Excess))
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "All %d permissions of the %s are granted, and nothing else in %v.\n", len(needs), identity, namespaces)
		return err
	}
	return command
}
