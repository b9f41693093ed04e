package operator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/cli/settings"
	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/registry"
)

// installFlags are the operator's flags that its permissions depend on, so `stoker rbac` takes them too.
// Where the Kubeflow Spark Operator has the same flag, the name is the same.
type installFlags struct {
	apis              *[]string
	settings          *settings.Flags
	namespaces        []string
	namespaceSelector string
	jobSelector       string
	jobRoleKind       string
	options           controller.Options
}

func addAPIsFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringSlice("apis", registry.DefaultAPINames(), "the APIs to serve")
}

func (f *installFlags) add(flags *pflag.FlagSet) {
	f.options = defaultOptions()
	f.apis = addAPIsFlag(flags)
	f.settings = settings.AddFlags(flags)
	settings.Register(flags, permissionSettings(&f.options))

	flags.StringSliceVar(&f.namespaces, "namespaces", nil, "the namespaces whose jobs are run; by default all")
	flags.StringVar(&f.namespaceSelector, "namespace-selector", "",
		"a label selector for further namespaces whose jobs are run, such as team=data")
	flags.StringVar(&f.jobSelector, "job-selector", "",
		"a label selector for the resources that are served in the watched namespaces, such as shard=a")
	flags.StringVar(&f.jobRoleKind, "job-role-kind", "",
		"Role or ClusterRole: the kind of the roles of generated ServiceAccounts; "+
			"by default Role if --namespaces lists all watched namespaces")
	flags.BoolVar(&f.options.Election.Enabled, "leader-election", false,
		"reconcile only while holding a Lease, so that several replicas can run")
	flags.StringVar(&f.options.Election.Name, "leader-election-lock-name", "stoker-lock", "the name of the Lease")
}

// resolve validates the flags and fills in f.options. It returns the installation that the flags describe. The
// installation's own namespace is left to the caller.
func (f *installFlags) resolve() (install rbac.Installation, err error) {
	options := &f.options
	if options.Kinds, err = registry.Select(*f.apis); err != nil {
		return install, err
	}
	if err := f.resolveScope(); err != nil {
		return install, err
	}
	if err := f.settings.Resolve(); err != nil {
		return install, err
	}
	options.Settings = *f.settings.Settings
	if options.Settings.ServiceAccounts.RoleKind, err = f.resolveJobRoleKind(); err != nil {
		return install, err
	}

	return options.Installation(), nil
}

func (f *installFlags) resolveScope() (err error) {
	scope := &f.options.Scope
	if scope.Namespaces, err = parseNamespaces(f.namespaces); err != nil {
		return err
	}
	// A namespace selector adds nothing if --namespaces already asks for all namespaces.
	if !meansAllNamespaces(f.namespaces) {
		if scope.NamespaceSelector, err = parseSelector("--namespace-selector", f.namespaceSelector); err != nil {
			return err
		}
	}
	scope.JobSelector, err = parseSelector("--job-selector", f.jobSelector)
	return err
}

func (f *installFlags) resolveJobRoleKind() (string, error) {
	namespacesAreListed := len(f.options.Scope.Watched()) > 0
	switch f.jobRoleKind {
	case "":
		if namespacesAreListed {
			return rbac.KindRole, nil
		}
		return rbac.KindClusterRole, nil
	case rbac.KindClusterRole:
		return rbac.KindClusterRole, nil
	case rbac.KindRole:
		if !namespacesAreListed {
			return "", errors.New("--job-role-kind: a Role serves only its own namespace; " +
				"list them all in --namespaces, or write ClusterRole")
		}
		return rbac.KindRole, nil
	default:
		return "", fmt.Errorf("--job-role-kind: %q is not a kind of role; write Role or ClusterRole", f.jobRoleKind)
	}
}

// meansAllNamespaces reports whether --namespaces has an empty item, which the Kubeflow Spark Operator reads as all.
func meansAllNamespaces(namespaces []string) bool { return slices.Contains(namespaces, "") }

// parseNamespaces validates the value of --namespaces. It returns an empty list for all namespaces.
func parseNamespaces(namespaces []string) ([]string, error) {
	if meansAllNamespaces(namespaces) {
		return nil, nil
	}
	for _, namespace := range namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return nil, fmt.Errorf(
				"--namespaces: %q is not the name of a namespace; give names with commas between them", namespace)
		}
	}
	return namespaces, nil
}

// parseSelector parses the value of a flag as a label selector. It returns nil for a blank value.
func parseSelector(flag, text string) (labels.Selector, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; write it like team=data or 'tier in (a,b)'", flag, err)
	}
	return selector, nil
}
