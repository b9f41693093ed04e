package operator

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/cli/settings"
	"stoker.dev/stoker/internal/rbac"
)

// ManifestIO reads manifests and prints objects for `stoker rbac`, in the same way as for `stoker render`.
type ManifestIO interface {
	// AddFlags adds -f and -o to the command. The manifests are rendered under the given settings.
	AddFlags(command *cobra.Command, jobSettings *settings.Flags)
	// HasFiles reports whether -f was given.
	HasFiles() bool
	// ReadJobs renders the manifests. A manifest that names no namespace gets the default one.
	ReadJobs(defaultNamespace string) ([]preview.Job, error)
	// Print prints objects in the format that -o names.
	Print(out io.Writer, objects []runtime.Object) error
}

// identityFlags say whose permissions are meant, and in which installation.
type identityFlags struct {
	installFlags
	webhook  webhookPermissionFlags
	server   stokerServerPermissionFlags
	identity string
	engines  []string
}

func (f *identityFlags) add(flags *pflag.FlagSet) {
	f.installFlags.add(flags)
	f.webhook.add(flags)
	f.server.add(flags)
	flags.StringVar(&f.identity, "identity", string(rbac.Operator),
		"whose permissions are meant: operator, webhook, submitter, server, or job for all that any job can need")
	flags.StringSliceVar(&f.engines, "engines", []string{string(rbac.Spark)},
		"whose jobs are meant by --identity job: spark, flink or both")
}

// resolve validates the flags, and returns the identity and the installation in that namespace.
func (f *identityFlags) resolve(ownNamespace string) (rbac.Identity, rbac.Installation, error) {
	for _, engine := range f.engines {
		if !slices.Contains(rbac.Engines(), rbac.Feature(engine)) {
			return "", rbac.Installation{}, fmt.Errorf("--engines: there is none named %q; write spark or flink", engine)
		}
	}
	identity := rbac.Identity(f.identity)
	if !slices.Contains(rbac.Identities(), identity) {
		return "", rbac.Installation{},
			fmt.Errorf("--identity: there is none named %q; write operator, webhook, submitter, server or job", identity)
	}

	install, err := f.installFlags.resolve()
	if err != nil {
		return "", rbac.Installation{}, err
	}
	if identity == rbac.Submitter && len(install.Namespaces) == 0 {
		return "", rbac.Installation{},
			errors.New("--namespaces: the submitter serves only the namespaces that are named; list them")
	}
	install.OwnNamespace = ownNamespace
	f.webhook.addTo(&install)
	install.ServerSecret = f.server.ServerName
	if f.server.HasConsole {
		install.Features = append(install.Features, rbac.Console)
	} else if identity == rbac.Server {
		install.Features = append(install.Features, rbac.History)
	}
	return identity, install, nil
}

// jobPermissions returns every permission that a job of the engines in --engines can need.
func (f *identityFlags) jobPermissions() []rbac.Permission {
	var permissions []rbac.Permission
	for _, engine := range f.engines {
		permissions = append(permissions, rbac.JobPermissions(rbac.JobFeatures(rbac.Feature(engine)))...)
	}
	return permissions
}

// rbacFlags are the flags of `stoker rbac`.
type rbacFlags struct {
	identityFlags
	manifests      ManifestIO
	namespace      string
	serviceAccount string
}

// RBACCommand returns `stoker rbac`, with its subcommand verify.
func RBACCommand(manifests ManifestIO) *cobra.Command {
	f := &rbacFlags{manifests: manifests}
	command := &cobra.Command{
		Use:   "rbac [-f FILE]",
		Short: "Print the smallest roles for a job, or for the operator",
		Long: "With -f, print the smallest Role for each job, and its binding if the job names a ServiceAccount.\n" +
			"Without -f, print the roles of an operator with these flags, and the roles for generated ServiceAccounts.",
		Example: "  stoker rbac -f job.yaml | kubectl apply -f -\n" +
			"  stoker rbac --namespaces team-a,team-b --leader-election",
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command.OutOrStdout()) },
	}

	flags := command.Flags()
	f.add(flags)
	manifests.AddFlags(command, f.settings)
	flags.StringVarP(&f.namespace, "namespace", "n", "",
		"with -f, the namespace of a job that names none (default default); "+
			"without, the namespace of the ServiceAccount (default stoker)")
	flags.StringVar(&f.serviceAccount, "account", "",
		"the ServiceAccount to bind; by default stoker for the operator, and stoker-IDENTITY or stoker-ENGINE for others")
	command.AddCommand(verifyCommand())
	return command
}

func (f *rbacFlags) run(out io.Writer) (err error) {
	var objects []runtime.Object
	if f.manifests.HasFiles() {
		objects, err = f.rolesForManifests()
	} else {
		objects, err = f.rolesForIdentity()
	}
	if err != nil {
		return err
	}
	return f.manifests.Print(out, objects)
}

// rolesForManifests returns the smallest Role for each job, with a RoleBinding if the job names a ServiceAccount.
func (f *rbacFlags) rolesForManifests() ([]runtime.Object, error) {
	// A queue does not change what a driver may do, so a job that asks for one is not refused.
	f.settings.Kueue = true
	jobs, err := f.manifests.ReadJobs(cmp.Or(f.namespace, metav1.NamespaceDefault))
	if err != nil {
		return nil, err
	}

	var objects []runtime.Object
	for _, job := range jobs {
		// A session job and a snapshot have no pods, and the pods of a stateful kind never call the API server.
		if job.RoleName == "" {
			continue
		}
		meta := metav1.ObjectMeta{Namespace: job.Object.Namespace, Name: job.RoleName}
		objects = append(objects, rbac.NewRole(meta, rbac.Rules(rbac.JobPermissions(job.APIFeatures))))
		if job.NamedServiceAccount != "" {
			objects = append(objects, rbac.NewBinding(meta, job.Object.Namespace, job.NamedServiceAccount))
		}
	}
	return objects, nil
}

// rolesForIdentity returns the roles and bindings of the identity in --identity.
func (f *rbacFlags) rolesForIdentity() ([]runtime.Object, error) {
	namespace := cmp.Or(f.namespace, "stoker")
	identity, install, err := f.resolve(namespace)
	if err != nil {
		return nil, err
	}

	switch identity {
	case rbac.Operator:
		serviceAccount := cmp.Or(f.serviceAccount, "stoker")
		return append(install.RolesAndBindings(identity, serviceAccount), install.JobRoles()...), nil
	case rbac.Job:
		serviceAccount := cmp.Or(f.serviceAccount, "stoker-"+strings.Join(f.engines, "-"))
		meta := metav1.ObjectMeta{Namespace: namespace, Name: serviceAccount}
		role := rbac.NewRole(meta, rbac.Rules(f.jobPermissions()))
		return []runtime.Object{role, rbac.NewBinding(meta, namespace, serviceAccount)}, nil
	default:
		serviceAccount := cmp.Or(f.serviceAccount, "stoker-"+string(identity))
		objects := install.RolesAndBindings(identity, serviceAccount)
		if identity == rbac.Server && slices.Contains(install.Features, rbac.History) {
			objects = append(objects, rbac.HistoryReaderRoleAndBinding(serviceAccount+"-readers")...)
		}
		return objects, nil
	}
}
