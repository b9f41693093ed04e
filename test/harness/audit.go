package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/test/documented"
)

// auditPolicy records every request of a ServiceAccount. The sandbox has the same policy.
const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy",
	"rules": [{"level": "Metadata", "userGroups": ["system:serviceaccounts"], "omitStages": ["RequestReceived"]}]}`

// AuditRequest is one entry of the API server's audit log.
type AuditRequest struct {
	rbac.Action
	// These identify the ServiceAccount that made the request.
	ServiceAccountNamespace, ServiceAccount string
	// Denial is empty unless RBAC or Stoker's admission policy refused the request.
	Denial string
}

// ReadAudit reads an audit log. The log has no requests that an administrator made by impersonating a
// ServiceAccount.
func ReadAudit(file string) (requests []AuditRequest) {
	for line := range strings.Lines(string(Must(os.ReadFile(file)))) {
		var entry struct {
			Verb           string
			User           struct{ Username string }
			ObjectRef      struct{ APIGroup, Resource, Subresource, Namespace, Name string }
			ResponseStatus struct{ Message string }
			Annotations    map[string]string
		}
		// The last line may be half written.
		if json.Unmarshal([]byte(line), &entry) != nil {
			continue
		}

		object := entry.ObjectRef
		message := entry.ResponseStatus.Message
		request := AuditRequest{Action: rbac.Action{
			Namespace: object.Namespace, Verb: entry.Verb, Group: object.APIGroup, Name: object.Name,
			Resource: strings.TrimSuffix(object.Resource+"/"+object.Subresource, "/"),
		}}
		user := strings.TrimPrefix(entry.User.Username, "system:serviceaccount:")
		request.ServiceAccountNamespace, request.ServiceAccount, _ = strings.Cut(user, ":")
		if entry.Annotations["authorization.k8s.io/decision"] == "forbid" || deniedInAdmission.MatchString(message) {
			request.Denial = "denied: " + message
		}
		requests = append(requests, request)
	}
	return requests
}

// deniedInAdmission matches the API server's messages for the denials that come after authorization.
var deniedInAdmission = regexp.MustCompile(
	`ValidatingAdmissionPolicy '[^']*' with binding|attempting to grant RBAC|can't set finalizers on`)

// AuditChecker compares an audit log with the permissions that package rbac grants.
type AuditChecker struct {
	// IdentityOf returns the identity that made a request. It returns the empty identity for a request to ignore: one
	// that is neither Stoker's nor a job's, or that belongs to a test of a denial.
	IdentityOf func(AuditRequest) rbac.Identity
	// MustBeUsed lists permissions that the requests must have used. See PermissionsOf.
	MustBeUsed []rbac.Permission
}

// Check returns an error that lists the requests that were denied, the permissions that were used although
// documented.NeverRequested lists them, and the unused permissions in MustBeUsed.
func (g AuditChecker) Check(requests []AuditRequest) error {
	var problems []string
	for _, request := range requests {
		if g.IdentityOf(request) != "" && request.Denial != "" {
			problems = append(problems, fmt.Sprintf("%s/%s asked to %s, and was %s",
				request.ServiceAccountNamespace, request.ServiceAccount, request.Action, request.Denial))
		}
	}

	used := g.UsedPermissions(requests)
	for key := range used.Intersection(neverRequested()) {
		problems = append(problems, "used, and yet listed in test/documented as never requested: "+key)
	}
	return errors.Join(joinProblems(problems), CheckAllPermissionsUsed(used, g.MustBeUsed))
}

// UsedPermissions returns the permissions that the allowed requests have used, each as "identity verb resource".
func (g AuditChecker) UsedPermissions(requests []AuditRequest) sets.Set[string] {
	used := sets.New[string]()
	for _, request := range requests {
		if identity := g.IdentityOf(request); identity != "" && request.Denial == "" {
			used.Insert(permissionKey(identity, request.Verb, request.Target()))
		}
	}
	return used
}

// PermissionsOf returns the permissions of the given identities.
func PermissionsOf(all []rbac.Permission, identities ...rbac.Identity) []rbac.Permission {
	return slices.DeleteFunc(slices.Clone(all), func(permission rbac.Permission) bool {
		return !slices.Contains(identities, permission.Identity)
	})
}

// CheckAllPermissionsUsed returns an error that lists those of the granted permissions that were not used, unless
// documented.NeverRequested explains why no request shows them.
func CheckAllPermissionsUsed(used sets.Set[string], granted []rbac.Permission) error {
	excused := neverRequested()
	var problems []string
	for _, permission := range granted {
		for _, need := range rbac.Needs("", []rbac.Permission{permission}) {
			key := permissionKey(permission.Identity, need.Verb, need.Target())
			if !used.Has(key) && !excused.Has(key) {
				problems = append(problems, "granted and never used: "+key)
			}
		}
	}
	return joinProblems(problems)
}

// SaveUsedPermissions writes the permissions that one package of tests has used to a new file in a folder.
func SaveUsedPermissions(folder string, used sets.Set[string]) error {
	file, err := os.CreateTemp(folder, "*.used")
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(sets.List(used), "\n"))
	return errors.Join(err, file.Close())
}

// LoadUsedPermissions returns all the permissions that SaveUsedPermissions has written to a folder.
func LoadUsedPermissions(folder string) (sets.Set[string], error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.used"))
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no package of tests has saved its permissions in %s", folder)
	}

	used := sets.New[string]()
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		used.Insert(strings.Split(string(text), "\n")...)
	}
	return used, nil
}

func permissionKey(identity rbac.Identity, verb, resource string) string {
	return fmt.Sprintf("%s %s %s", identity, verb, resource)
}

// joinProblems returns an error with each distinct problem on a line, or nil if there is none.
func joinProblems(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	slices.Sort(problems)
	return errors.New(strings.Join(slices.Compact(problems), "\n"))
}

// neverRequested returns the keys of the permissions that are needed although no request shows them.
func neverRequested() sets.Set[string] {
	keys := sets.New[string]()
	for _, permission := range documented.NeverRequested {
		for _, verb := range permission.Verbs {
			keys.Insert(permissionKey(rbac.Identity(permission.Identity), verb, permission.Resource))
		}
	}
	return keys
}
