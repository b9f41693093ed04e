package view

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
)

// Operator is one install of Stoker, as its Deployment tells.
type Operator struct {
	Namespace, Name string
	// Version is its image's tag.
	Version    string
	Account    string
	Ready      int32
	Deployment *appsv1.Deployment
	// Config is zero if its arguments have a Fault.
	Config
	Fault error
}

// Config is what an operator's arguments mean.
type Config struct {
	// Instance is also the name of its webhook's configuration.
	Instance string
	Kinds    []*dialect.Kind
	// With neither, it watches all namespaces.
	Namespaces []string
	Selector   labels.Selector
	// Jobs is nil if it runs all that are there.
	Jobs     labels.Selector
	Settings *dialect.Settings
	Install  access.Install
}

func (o *Operator) String() string { return o.Namespace + "/" + o.Name }

// Watches reports whether it runs the jobs of a namespace with those labels.
func (o *Operator) Watches(namespace string, set labels.Set) bool {
	return len(o.Namespaces) == 0 && o.Selector == nil || slices.Contains(o.Namespaces, namespace) || o.Selector != nil && o.Selector.Matches(set)
}

// Selects reports whether it runs a job with those labels, in a namespace that it watches.
func (o *Operator) Selects(set labels.Set) bool { return o.Jobs == nil || o.Jobs.Matches(set) }

// Scope says which jobs it runs.
func (o *Operator) Scope() string {
	parts := slices.Clone(o.Namespaces)
	if o.Selector != nil {
		parts = append(parts, "namespaces with the labels "+o.Selector.String())
	} else if len(parts) == 0 {
		parts = []string{"all namespaces"}
	}
	if o.Jobs != nil {
		parts = append(parts, "for jobs with the labels "+o.Jobs.String())
	}
	return strings.Join(parts, ", ")
}
