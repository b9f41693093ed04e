package harness

import (
	"fmt"
	"os"
	"strconv"
)

// FaultSampler chooses which fault points a run of the tests includes. There are thousands, so the quick run takes
// every nth, from an offset that the seed gives. hack/test derives the seed from the commit.
type FaultSampler struct {
	Seed int64
	// All includes every fault point, as `make test-full` does.
	All bool
}

// NewFaultSampler takes the seed from STOKER_TEST_SEED. Without that variable the seed is 0.
func NewFaultSampler() (FaultSampler, error) {
	sampler := FaultSampler{All: Full}
	text := os.Getenv("STOKER_TEST_SEED")
	if text == "" {
		return sampler, nil
	}

	seed, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return sampler, fmt.Errorf("STOKER_TEST_SEED must be a whole number from 0 to 4294967295: %w", err)
	}
	sampler.Seed = int64(seed)
	return sampler, nil
}

// Includes reports whether the fault point with that number runs, when one point in every so many does.
func (s FaultSampler) Includes(point, every int) bool {
	return s.All || (int64(point)+s.Seed)%int64(every) == 0
}

// String says which fault points run, and how to repeat the run.
func (s FaultSampler) String() string {
	if s.All {
		return "Running every fault point."
	}
	return fmt.Sprintf("Sampling the fault points with the seed %d. To repeat the run: STOKER_TEST_SEED=%[1]d %s",
		s.Seed, "hack/test integration")
}
