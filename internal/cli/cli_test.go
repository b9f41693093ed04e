package cli

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	run := func() { os.Exit(Main()) }
	testscript.Main(m, map[string]func(){"stoker": run, "kubectl-stoker": run})
}

func TestCommands(t *testing.T) {
	example, err := os.ReadFile("../../examples/pi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		return os.WriteFile(env.WorkDir+"/pi.yaml", example, 0o600)
	}})
}
