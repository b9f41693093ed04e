package spark

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Attempt identifies one try at a job. Every name and id derives from it, so a launch that is cut short
// and repeated makes the same objects and not a second set.
type Attempt struct {
	JobUID    types.UID
	Number    int32
	StartTime time.Time
	// Submission is the id that a submitter's client has chosen. It stands in place of the job's UID and the number.
	Submission string
	// SparkID is the application's id, if someone else has chosen that.
	SparkID string
}

// ID returns the attempt's UUID. Running jobs carry it in labels, so its derivation must never change.
func (a Attempt) ID() string {
	name := "stoker.dev/attempt/" + string(a.JobUID) + "/" + strconv.Itoa(int(a.Number))
	if given, err := uuid.Parse(a.Submission); err == nil {
		return given.String()
	} else if a.Submission != "" {
		name = "stoker.dev/submission/" + a.Submission
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String()
}

// AppID returns Spark's application id for the attempt.
func (a Attempt) AppID() string { return cmp.Or(a.SparkID, "spark-"+a.digits()) }

func (a Attempt) digits() string { return strings.ReplaceAll(a.ID(), "-", "") }

// DriverPodName returns the name of the job's driver pod, which is the same on every attempt unless that is NamedByID.
func (j *Job) DriverPodName() string {
	if name := j.Conf.Get(KeyDriverPodName); name != "" {
		return name
	}
	if j.NamedByID {
		return j.Attempt.AppID() + "-driver"
	}
	return j.Name + "-driver"
}

// names holds the names of an attempt's objects, in the forms that spark-submit gives them.
type names struct {
	appID, appLabel, prefix, service, configMap string
}

func namesFor(appName string, attempt Attempt) names {
	id := attempt.digits()[16:]
	cleaned := dashed(appName)

	prefix := strings.TrimPrefix(dashed(cut(cleaned, 200)+"-"+id), "-")
	if prefix[0] >= '0' && prefix[0] <= '9' {
		prefix = "x" + prefix[1:]
	}
	service := prefix + "-driver-svc"
	if len(service) > validation.DNS1035LabelMaxLength {
		service = "spark-" + id + "-driver-svc"
	}
	return names{
		appID:     attempt.AppID(),
		appLabel:  strings.Trim(cut(cleaned, validation.LabelValueMaxLength), "-"),
		prefix:    prefix,
		service:   service,
		configMap: "spark-drv-" + id + "-conf-map",
	}
}

func (n *names) followID() {
	n.configMap = n.appID + "-spark-drv-conf-map"
	if service := n.appID + "-driver-svc"; len(validation.IsDNS1035Label(service)) == 0 {
		n.service = service
	}
}

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

func dashed(text string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), "-")
}

func cut(text string, length int) string { return text[:min(len(text), length)] }

// VolumeName returns name plus suffix, shortened with a hash where that would not be a valid name for a volume.
func VolumeName(name, suffix string) string {
	if len(name+suffix) <= validation.DNS1123LabelMaxLength && !strings.Contains(name, ".") {
		return name + suffix
	}
	sum := sha256.Sum256([]byte(name))
	hash := "-" + hex.EncodeToString(sum[:4])
	stem := cut(strings.ReplaceAll(name, ".", "-"), validation.DNS1123LabelMaxLength-len(hash+suffix))
	return strings.TrimRight(stem, "-") + hash + suffix
}
