package cli

import (
	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
)

// inert is a flag of the Kubeflow Spark Operator that has no meaning here. It is taken so that a Deployment can keep its arguments.
type inert struct{ why string }

func (inert) Type() string     { return "string" }
func (inert) String() string   { return "" }
func (inert) Set(string) error { return nil }

func addInertFlags(flags *pflag.FlagSet, why string, names ...string) {
	for _, name := range names {
		flags.Var(inert{why}, name, "")
		flags.Lookup(name).Hidden = true
	}
}

func addInertSwitch(flags *pflag.FlagSet, why, name string) {
	addInertFlags(flags, why, name)
	flags.Lookup(name).NoOptDefVal = "true"
}

// logInert says which of the flags that were given change nothing, and adds the notes.
func logInert(log logr.Logger, flags *pflag.FlagSet, notes []string) {
	flags.Visit(func(flag *pflag.Flag) {
		if value, isInert := flag.Value.(inert); isInert {
			notes = append(notes, "--"+flag.Name+" has no meaning here: "+value.why)
		}
	})
	for _, note := range notes {
		log.Info("A flag has no effect", "because", note)
	}
}
