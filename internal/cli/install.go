package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/controller"
)

func addAPIsFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringSlice("apis", apis.Default(), "the APIs to serve")
}

// namespaceList checks the value of a flag. It returns none for all namespaces; as upstream, an empty item means all.
func namespaceList(flag string, namespaces []string) ([]string, error) {
	if slices.Contains(namespaces, "") {
		return nil, nil
	}
	for _, namespace := range namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return nil, fmt.Errorf("%s: %q is not the name of a namespace; give names with commas between them", flag, namespace)
		}
	}
	return namespaces, nil
}

// labelSelector checks the value of a flag, and returns nil for one that is blank.
func labelSelector(flag, text string) (selector labels.Selector, err error) {
	if strings.TrimSpace(text) != "" {
		if selector, err = labels.Parse(text); err != nil {
			return nil, fmt.Errorf("%s: %w; write it like team=data or 'tier in (a,b)'", flag, err)
		}
	}
	return selector, nil
}

// installFlags are the operator's flags that its permissions depend on, so `stoker rbac` takes them too.
// They carry upstream's names wherever upstream has the same flag.
type installFlags struct {
	apis                            *[]string
	settings                        *settingsFlags
	namespaces                      []string
	selector, jobSelector, roleKind string
	options                         controller.Options
}

func (f *installFlags) add(flags *pflag.FlagSet) {
	f.apis, f.settings = addAPIsFlag(flags), addSettingsFlags(flags)
	flags.StringSliceVar(&f.namespaces, "namespaces", nil, "the namespaces whose jobs are run; by default all")
	flags.StringVar(&f.selector, "namespace-selector", "", "a label selector for further such namespaces, such as team=data")
	flags.StringVar(&f.jobSelector, "job-selector", "", "a label selector for the resources that are served in those namespaces, such as shard=a")
	flags.StringVar(&f.roleKind, "job-role-kind", "",
		"Role or ClusterRole: the kind of the generated accounts' roles; by default Role if --namespaces is all the scope")
	options := &f.options
	flags.BoolVar(&options.LogTails, "log-tails", true, "read a failed driver's log for its error, and keep its end in a Secret until cleanup")
	flags.BoolVar(&options.Preflight, "preflight", true, "check the account that a job names, and report what it lacks")
	flags.BoolVar(&options.Election.Enabled, "leader-election", false, "work only while holding a lease, so that several replicas can run")
	flags.StringVar(&options.Election.Name, "leader-election-lock-name", "stoker-lock", "the name of the lease")
}

// resolve completes the options, and returns the install that they describe but for its home.
func (f *installFlags) resolve() (install access.Install, err error) {
	options := &f.options
	if options.Kinds, err = apis.Select(*f.apis); err != nil {
		return install, err
	}
	if options.Scope.Namespaces, err = namespaceList("--namespaces", f.namespaces); err != nil {
		return install, err
	}
	if !slices.Contains(f.namespaces, "") {
		if options.Scope.Selector, err = labelSelector("--namespace-selector", f.selector); err != nil {
			return install, err
		}
	}
	if options.Scope.Jobs, err = labelSelector("--job-selector", f.jobSelector); err != nil {
		return install, err
	}
	if err := f.settings.resolve(); err != nil {
		return install, err
	}
	options.Settings = *f.settings.Settings
	accounts := &options.Settings.Accounts
	if len(options.Scope.Watched()) > 0 {
		accounts.RoleKind = access.KindRole
	}
	if accounts.RoleKind = cmp.Or(f.roleKind, accounts.RoleKind); accounts.RoleKind != access.KindRole && accounts.RoleKind != access.KindClusterRole {
		return install, fmt.Errorf("--job-role-kind: %q is not a kind of role; write Role or ClusterRole", f.roleKind)
	}
	if accounts.RoleKind == access.KindRole && len(options.Scope.Watched()) == 0 {
		return install, fmt.Errorf("--job-role-kind: a Role serves only its own namespace; list them all in --namespaces, or write %s", access.KindClusterRole)
	}
	return options.Install(), nil
}
