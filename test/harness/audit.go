package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/access"
)

// auditPolicy records all that service accounts ask for. The sandbox has the same.
const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy",
	"rules": [{"level": "Metadata", "userGroups": ["system:serviceaccounts"], "omitStages": ["RequestReceived"]}]}`

// Request is one entry of the API server's audit log.
type Request struct {
	access.Action
	// AccountNamespace and Account say who asked.
	AccountNamespace, Account string
	// Denial is empty unless RBAC or Stoker's admission policy refused it.
	Denial string
}

// ReadAudit reads an audit log. It leaves out what an administrator asked in an account's name.
func ReadAudit(file string) (requests []Request) {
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
		object, message := entry.ObjectRef, entry.ResponseStatus.Message
		request := Request{Action: access.Action{
			Namespace: object.Namespace, Verb: entry.Verb, Group: object.APIGroup, Name: object.Name,
			Resource: strings.TrimSuffix(object.Resource+"/"+object.Subresource, "/"),
		}}
		request.AccountNamespace, request.Account, _ = strings.Cut(strings.TrimPrefix(entry.User.Username, "system:serviceaccount:"), ":")
		if entry.Annotations["authorization.k8s.io/decision"] == "forbid" || deniedInAdmission.MatchString(message) {
			request.Denial = "denied: " + message
		}
		requests = append(requests, request)
	}
	return requests
}

var deniedInAdmission = regexp.MustCompile(`ValidatingAdmissionPolicy '[^']*' with binding|attempting to grant RBAC|can't set finalizers on`)

// Gate judges an audit log by what package access grants.
type Gate struct {
	// IdentityOf returns the empty identity for a request that is not Stoker's or a job's, or that belongs to a test of denial.
	IdentityOf func(Request) access.Identity
	// Minimal lists the identities that must have used each of their permissions.
	Minimal []access.Identity
}

// Judge fails on a request that was denied, and on a permission that was neither used nor has its reason in docs/security.md.
func (g Gate) Judge(requests []Request) error {
	var faults []string
	used := map[string]bool{}
	for _, request := range requests {
		identity := g.IdentityOf(request)
		switch {
		case identity == "":
		case request.Denial != "":
			faults = append(faults, fmt.Sprintf("%s/%s asked to %s, and was %s", request.AccountNamespace, request.Account, request.Action, request.Denial))
		default:
			used[fmt.Sprintf("%s %s %s", identity, request.Verb, request.Target())] = true
		}
	}

	excused := unusedByDesign()
	for _, permission := range access.All() {
		if !slices.Contains(g.Minimal, permission.Identity) {
			continue
		}
		for _, need := range access.Needs("", []access.Permission{permission}) {
			switch key := fmt.Sprintf("%s %s %s", permission.Identity, need.Verb, need.Target()); {
			case !used[key] && !excused[key]:
				faults = append(faults, "granted and never used: "+key)
			case used[key] && excused[key]:
				faults = append(faults, "used, and yet listed in docs/security.md as never requested: "+key)
			}
		}
	}
	if slices.Sort(faults); len(faults) > 0 {
		return errors.New(strings.Join(slices.Compact(faults), "\n"))
	}
	return nil
}

func unusedByDesign() map[string]bool {
	_, section, _ := strings.Cut(string(Must(os.ReadFile(Path("docs", "security.md")))), "| Identity | Resource | Verbs | Why no request shows it |")
	section, _, _ = strings.Cut(section, "\n\n")
	excused := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| (\\w+) \\| `([^`]+)` \\| ([^|]+) \\| \\S").FindAllStringSubmatch(section, -1) {
		for verb := range strings.SplitSeq(row[3], ", ") {
			excused[row[1]+" "+verb+" "+row[2]] = true
		}
	}
	return excused
}
