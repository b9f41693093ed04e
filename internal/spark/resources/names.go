package resources

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Attempt identifies one attempt at a job. Every name and ID that differs between attempts derives from it, so
// repeating an interrupted launch gives the same objects instead of a second set.
type Attempt struct {
	JobUID    types.UID
	Number    int32
	StartTime time.Time
	// SubmissionID is the ID that the client of a submitter service has chosen. It replaces JobUID and Number.
	SubmissionID string
	// SparkAppID is Spark's application ID, if something other than Build has chosen it.
	SparkAppID string
	// Sizes holds the sizes that the attempt's status has recorded. The caller of Build applies them with Job.Resize.
	Sizes []commonv1.Size
}

// ID returns the attempt's UUID. Running jobs carry it in labels, so its derivation must never change.
func (a Attempt) ID() string {
	if id, err := uuid.Parse(a.SubmissionID); err == nil {
		return id.String()
	}
	name := "stoker.dev/attempt/" + string(a.JobUID) + "/" + strconv.Itoa(int(a.Number))
	if a.SubmissionID != "" {
		name = "stoker.dev/submission/" + a.SubmissionID
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String()
}

// AppID returns Spark's application ID for the attempt.
func (a Attempt) AppID() string {
	if a.SparkAppID != "" {
		return a.SparkAppID
	}
	return "spark-" + a.hexID()
}

// hexID returns the 32 hexadecimal digits of the attempt's UUID.
func (a Attempt) hexID() string {
	return strings.ReplaceAll(a.ID(), "-", "")
}

// shortIDLength is the length of the unique part in the names that spark-submit generates.
const shortIDLength = 16

// shortID returns the end of hexID, for use in object names.
func (a Attempt) shortID() string {
	id := a.hexID()
	return id[len(id)-shortIDLength:]
}

// DriverPodName returns the name of the job's driver pod. It is the same for every attempt, unless NamedByAppID is set.
func (j *Job) DriverPodName() string {
	if name := j.Conf.Get(sparkconf.KeyDriverPodName); name != "" {
		return name
	}
	if j.NamedByAppID {
		return j.Attempt.AppID() + "-driver"
	}
	return j.Name + "-driver"
}

// objectNames holds the names of an attempt's objects, in the forms that spark-submit gives them.
type objectNames struct {
	appID string
	// appNameLabel is the value of the label spark-app-name.
	appNameLabel string
	// prefix is Spark's resource name prefix: the application's name and the attempt's shortID.
	prefix    string
	service   string
	configMap string
}

func newObjectNames(appName string, attempt Attempt) objectNames {
	const maxAppNameLength = 200
	id := attempt.shortID()

	prefix := toKebabCase(truncate(toKebabCase(appName), maxAppNameLength) + "-" + id)
	prefix = strings.TrimPrefix(prefix, "-")
	// The name of a Service must start with a letter.
	if prefix[0] >= '0' && prefix[0] <= '9' {
		prefix = "x" + prefix[1:]
	}

	service := prefix + "-driver-svc"
	if len(service) > validation.DNS1035LabelMaxLength {
		service = "spark-" + id + "-driver-svc"
	}
	return objectNames{
		appID:        attempt.AppID(),
		appNameLabel: toLabelValue(appName),
		prefix:       prefix,
		service:      service,
		configMap:    "spark-drv-" + id + "-conf-map",
	}
}

// shortPrefix returns the prefix, shortened to the 47 characters that Spark before 3.3 allows for executor names.
func (n *objectNames) shortPrefix() string {
	const maxLength = 47
	if len(n.prefix) <= maxLength {
		return n.prefix
	}
	suffix := n.prefix[len(n.prefix)-len("-")-shortIDLength:]
	return strings.TrimRight(n.prefix[:maxLength-len(suffix)], "-") + suffix
}

// deriveFromAppID names the ConfigMap after the application ID, and the Service too if that gives a valid name.
func (n *objectNames) deriveFromAppID() {
	n.configMap = n.appID + "-spark-drv-conf-map"
	if service := n.appID + "-driver-svc"; len(validation.IsDNS1035Label(service)) == 0 {
		n.service = service
	}
}

var nonAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

// toKebabCase converts text to lower case and replaces each run of other characters than letters and digits by "-".
func toKebabCase(text string) string {
	return nonAlphanumeric.ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), "-")
}

// toLabelValue converts text to a valid label value, which may be empty.
func toLabelValue(text string) string {
	return strings.Trim(truncate(toKebabCase(text), validation.LabelValueMaxLength), "-")
}

func truncate(text string, maxLength int) string {
	return text[:min(len(text), maxLength)]
}
