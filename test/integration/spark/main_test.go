//go:build integration

// Package spark_test tests the Spark kinds of all three APIs: their lifecycles, restarts, cleanup, ServiceAccounts,
// confinement and takeover from the previous operator.
package spark_test

import (
	"os"
	"testing"

	"stoker.dev/stoker/test/integration/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
