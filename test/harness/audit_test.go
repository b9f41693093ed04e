package harness_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/registry"
	h "stoker.dev/stoker/test/harness"
)

// auditEntry returns a line of an audit log for a request of the webhook. extra holds further JSON members.
func auditEntry(verb, object, extra string) string {
	const user = `"user":{"username":"system:serviceaccount:stoker:stoker-webhook"}`
	return `{"verb":"` + verb + `",` + user + `,"objectRef":` + object + extra + "}\n"
}

const (
	secrets               = `{"resource":"secrets"}`
	webhookConfigurations = `{"apiGroup":"admissionregistration.k8s.io","resource":"validatingwebhookconfigurations"}`
)

// Together these two logs use every permission of the webhook.
var (
	secretUpdate  = auditEntry("update", secrets, "")
	otherRequests = auditEntry("list", `{"resource":"resourcequotas"}`, "") +
		auditEntry("get", secrets, "") +
		auditEntry("get", webhookConfigurations, "") +
		auditEntry("update", webhookConfigurations, "") +
		auditEntry("create", `{"apiGroup":"authorization.k8s.io","resource":"localsubjectaccessreviews"}`, "")
)

func parseAudit(t *testing.T, log string) []h.AuditRequest {
	file := filepath.Join(t.TempDir(), "audit")
	h.Check(t, os.WriteFile(file, []byte(log), 0o600))
	return h.ReadAudit(file)
}

func checkerOf(identity rbac.Identity) h.AuditChecker {
	return h.AuditChecker{IdentityOf: func(h.AuditRequest) rbac.Identity { return identity }}
}

func TestAuditCheckFailsOnADenialAndOnAnUnusedPermission(t *testing.T) {
	const (
		forbidden = `,"annotations":{"authorization.k8s.io/decision":"forbid"}`
		refused   = `,"responseStatus":{"message":"ValidatingAdmissionPolicy 'p' with binding 'b' denied"}`
	)
	all := otherRequests + secretUpdate
	for name, c := range map[string]struct{ log, wantError string }{
		"every permission is used": {all, ""},
		"a permission is not used": {otherRequests, "granted and never used: webhook update secrets"},
		"RBAC denies a request": {
			all + auditEntry("list", secrets, forbidden), "asked to list secrets, and was denied",
		},
		"the policy denies a request": {all + auditEntry("get", secrets, refused), "ValidatingAdmissionPolicy"},
	} {
		t.Run(name, func(t *testing.T) {
			checker := checkerOf(rbac.Webhook)
			checker.MustBeUsed = h.PermissionsOf(registry.Permissions(), rbac.Webhook)
			err := checker.Check(parseAudit(t, c.log))
			if c.wantError == "" {
				h.Check(t, err)
				return
			}
			h.ExpectPhrases(t, fmt.Sprint(err), c.wantError)
		})
	}
}

func TestAuditCheckFailsOnAPermissionThatIsDocumentedAsNeverRequested(t *testing.T) {
	log := auditEntry("bind", `{"apiGroup":"rbac.authorization.k8s.io","resource":"roles"}`, "")
	err := checkerOf(rbac.Operator).Check(parseAudit(t, log))
	h.ExpectPhrases(t, fmt.Sprint(err), "as never requested: operator bind roles")
}

func TestUsedPermissionsOfSeveralPackagesAreMerged(t *testing.T) {
	folder := t.TempDir()
	_, err := h.LoadUsedPermissions(folder)
	h.ExpectPhrases(t, fmt.Sprint(err), "no package of tests has saved")

	saveAndCheck := func(log string) error {
		h.Check(t, h.SaveUsedPermissions(folder, checkerOf(rbac.Webhook).UsedPermissions(parseAudit(t, log))))
		return h.CheckAllPermissionsUsed(
			h.Must(h.LoadUsedPermissions(folder)),
			h.PermissionsOf(registry.Permissions(), rbac.Webhook),
		)
	}
	h.Expect(t, "the result after one package", fmt.Sprint(saveAndCheck(otherRequests)),
		"granted and never used: webhook update secrets")
	h.Check(t, saveAndCheck(secretUpdate))
}
