package harness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/access"
	h "stoker.dev/stoker/test/harness"
)

func TestGateFailsOnADenialAndOnAnUnusedPermission(t *testing.T) {
	entry := func(verb, object, rest string) string {
		return `{"verb":"` + verb + `","user":{"username":"system:serviceaccount:stoker:stoker-webhook"},"objectRef":` + object + rest + "}\n"
	}
	const secret, configuration = `{"resource":"secrets"}`, `{"apiGroup":"admissionregistration.k8s.io","resource":"validatingwebhookconfigurations"}`
	most := entry("list", `{"resource":"resourcequotas"}`, "") + entry("get", secret, "") + entry("get", configuration, "") + entry("update", configuration, "")
	all := most + entry("update", secret, "")
	for log, want := range map[string]string{
		all:  "",
		most: "granted and never used: webhook update secrets",
		all + entry("list", secret, `,"annotations":{"authorization.k8s.io/decision":"forbid"}`):                            "asked to list secrets, and was denied",
		all + entry("get", secret, `,"responseStatus":{"message":"ValidatingAdmissionPolicy 'p' with binding 'b' denied"}`): "ValidatingAdmissionPolicy",
	} {
		file := filepath.Join(t.TempDir(), "audit")
		h.Check(t, os.WriteFile(file, []byte(log), 0o600))
		gate := h.Gate{IdentityOf: func(h.Request) access.Identity { return access.Webhook }, Minimal: []access.Identity{access.Webhook}}
		if err := gate.Judge(h.ReadAudit(file)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
