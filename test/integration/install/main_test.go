//go:build integration

// Package install_test tests the chart, and the real binary as the chart runs it: permissions, flags, feature gates,
// scopes, metrics, the webhook and the submitter.
package install_test

import (
	"os"
	"testing"

	"stoker.dev/stoker/test/integration/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
