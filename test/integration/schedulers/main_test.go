//go:build integration && schedulers

// Package schedulers_test tests Spark jobs under the real Kueue, YuniKorn and Volcano. It is a tier of its own, because
// those programs are slow to build.
package schedulers_test

import (
	"os"
	"testing"

	"stoker.dev/stoker/test/integration/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
