//go:build integration

// Package flink_test tests the Flink kinds: upgrades, state, snapshots, autoscaling, blue/green switches, deletion and
// takeover from the previous operator.
package flink_test

import (
	"os"
	"testing"

	"stoker.dev/stoker/test/integration/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }
