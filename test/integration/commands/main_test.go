//go:build integration

// Package commands_test tests the stoker command against jobs that a running operator serves.
package commands_test

import (
	"os"
	"testing"

	"stoker.dev/stoker/test/integration/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
