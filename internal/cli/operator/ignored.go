package operator

import (
	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
)

// ignoredValue is the value of a flag of the Kubeflow Spark Operator that has no meaning for Stoker. Such flags are
// accepted so that an existing Deployment can keep its arguments.
type ignoredValue struct{ reason string }

func (ignoredValue) Type() string     { return "string" }
func (ignoredValue) String() string   { return "" }
func (ignoredValue) Set(string) error { return nil }

// addIgnoredFlags adds hidden flags that take a value and have no effect.
func addIgnoredFlags(flags *pflag.FlagSet, reason string, names ...string) {
	for _, name := range names {
		flags.Var(ignoredValue{reason}, name, "")
		flags.Lookup(name).Hidden = true
	}
}

// addIgnoredBoolFlag adds a hidden flag that needs no value and has no effect.
func addIgnoredBoolFlag(flags *pflag.FlagSet, reason, name string) {
	addIgnoredFlags(flags, reason, name)
	flags.Lookup(name).NoOptDefVal = "true"
}

// logIgnoredFlags logs the notes, and one more line for each ignored flag that was given.
func logIgnoredFlags(logger logr.Logger, flags *pflag.FlagSet, notes []string) {
	flags.Visit(func(flag *pflag.Flag) {
		if value, isIgnored := flag.Value.(ignoredValue); isIgnored {
			notes = append(notes, "--"+flag.Name+" has no meaning here: "+value.reason)
		}
	})
	for _, note := range notes {
		logger.Info("A flag has no effect", "because", note)
	}
}
