package harness

import (
	"encoding/json"
	"os"

	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
)

// ArgoCDHealth runs the kind's health check from config/argocd on a resource in JSON. It uses the Lua interpreter that
// Argo CD uses, and opens no more libraries than Argo CD does.
func ArgoCDHealth(kind *kinds.Descriptor, resource []byte) (status, message string) {
	var patch struct{ Data map[string]string }
	if err := yaml.Unmarshal(Must(os.ReadFile(Path("config", "argocd", "health.yaml"))), &patch); err != nil {
		panic(err)
	}
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", luaValue(state, resource))
	if err := state.DoString(patch.Data["resource.customizations.health."+kind.Group+"_"+kind.Kind]); err != nil {
		panic(err)
	}
	result, isTable := state.Get(-1).(*lua.LTable)
	if !isTable {
		panic("no health check returns a table for " + kind.CRDName())
	}
	return result.RawGetString("status").String(), result.RawGetString("message").String()
}

// luaValue converts JSON to a Lua value.
func luaValue(state *lua.LState, raw json.RawMessage) lua.LValue {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
		text    string
		number  float64
	)
	table := state.NewTable()
	switch {
	case string(raw) == "null":
		return lua.LNil
	case json.Unmarshal(raw, &members) == nil:
		for key, value := range members {
			table.RawSetString(key, luaValue(state, value))
		}
	case json.Unmarshal(raw, &items) == nil:
		for _, item := range items {
			table.Append(luaValue(state, item))
		}
	case json.Unmarshal(raw, &text) == nil:
		return lua.LString(text)
	case json.Unmarshal(raw, &number) == nil:
		return lua.LNumber(number)
	default:
		return lua.LBool(string(raw) == "true")
	}
	return table
}
