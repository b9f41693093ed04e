package harness_test

import (
	"fmt"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

func TestFaultSamplerIncludes(t *testing.T) {
	for name, c := range map[string]struct {
		sampler h.FaultSampler
		want    string
	}{
		"the seed 0":   {h.FaultSampler{}, "[3 6]"},
		"another seed": {h.FaultSampler{Seed: 1}, "[2 5]"},
		"a large seed": {h.FaultSampler{Seed: 4294967294}, "[1 4 7]"},
		"every point":  {h.FaultSampler{Seed: 1, All: true}, "[1 2 3 4 5 6 7]"},
	} {
		t.Run(name, func(t *testing.T) {
			var included []int
			for point := 1; point <= 7; point++ {
				if c.sampler.Includes(point, 3) {
					included = append(included, point)
				}
			}
			h.Expect(t, "the points", fmt.Sprint(included), c.want)
		})
	}
}

func TestFaultSamplerReadsItsSeedFromTheEnvironment(t *testing.T) {
	for text, want := range map[string]int64{"": 0, "42": 42} {
		t.Setenv("STOKER_TEST_SEED", text)
		h.Expect(t, "the seed", h.Must(h.NewFaultSampler()).Seed, want)
	}
	for _, text := range []string{"-1", "abc"} {
		t.Setenv("STOKER_TEST_SEED", text)
		_, err := h.NewFaultSampler()
		h.ExpectPhrases(t, fmt.Sprint(err), "STOKER_TEST_SEED must be a whole number")
	}
	h.ExpectPhrases(t, h.FaultSampler{Seed: 42}.String(), "STOKER_TEST_SEED=42 hack/test integration")
}
