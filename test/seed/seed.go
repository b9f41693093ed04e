// Package seed fixes the seed of the property tests that import it. The flag -rapid.seed tries another.
package seed

import (
	"flag"

	_ "pgregory.net/rapid" // Defines the flags.
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
