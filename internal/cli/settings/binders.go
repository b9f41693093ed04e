package settings

import (
	"errors"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/status/timers"
)

// Binder adds a flag that stores its value in a variable. What the variable holds beforehand is the flag's default.
type Binder func(flags *pflag.FlagSet, name, usage string)

// Bool binds a boolean flag.
func Bool(target *bool) Binder {
	return func(flags *pflag.FlagSet, name, usage string) { flags.BoolVar(target, name, *target, usage) }
}

// String binds a string flag.
func String(target *string) Binder {
	return func(flags *pflag.FlagSet, name, usage string) { flags.StringVar(target, name, *target, usage) }
}

// Int binds an integer flag.
func Int(target *int) Binder {
	return func(flags *pflag.FlagSet, name, usage string) { flags.IntVar(target, name, *target, usage) }
}

// List binds a flag that takes a comma-separated list.
func List(target *[]string) Binder {
	return func(flags *pflag.FlagSet, name, usage string) { flags.StringSliceVar(target, name, *target, usage) }
}

// Func binds a flag to a function, which is called for each occurrence of the flag.
func Func(set func(text string) error) Binder {
	return func(flags *pflag.FlagSet, name, usage string) { flags.Func(name, usage, set) }
}

// jsonValue binds a flag that takes JSON. The error for a bad value shows the example.
func jsonValue[T any](target *T, example string) Binder {
	return Func(func(text string) error {
		if yaml.UnmarshalStrict([]byte(text), target) != nil {
			return errors.New("write it like " + example)
		}
		return nil
	})
}

// retention binds a flag that takes a retention time. An empty value means that the time is not set, so that the chart
// can always pass the flag.
func retention(target **time.Duration) Binder {
	return Func(func(text string) error {
		if text == "" {
			*target = nil
			return nil
		}
		duration, err := timers.ParseRetention(text)
		if err != nil {
			return errors.New(timers.RetentionRemedy)
		}
		*target = &duration
		return nil
	})
}
