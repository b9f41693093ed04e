package sparkconf

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/limits"
)

// MaxPort is the highest TCP port.
const MaxPort = 65535

// Reader parses typed values from a Conf. For an invalid value it adds an error to the findings and returns a
// fallback, so that validation can continue and report the other errors too.
type Reader struct {
	conf     Conf
	findings *finding.List
}

// NewReader returns a Reader that adds its errors to findings. The Reader sees later changes to conf.
func NewReader(conf Conf, findings *finding.List) Reader {
	return Reader{conf: conf, findings: findings}
}

// RejectValue adds the error `"<value>" is not <expected>` for the field that the property came from.
func (r Reader) RejectValue(key, expected, remedy string) {
	setting := r.conf[key]
	r.findings.AddError(setting.Field, fmt.Sprintf("%q is not %s", setting.Value, expected), remedy)
}

// Bool returns a boolean property, or false if it is unset or invalid.
func (r Reader) Bool(key string) bool {
	isTrue := r.conf.IsTrue(key)
	if r.conf.Has(key) && !isTrue && !strings.EqualFold(r.conf.Get(key), "false") {
		r.RejectValue(key, "a boolean", "write true or false")
	}
	return isTrue
}

// BoolOr returns a boolean property, or the fallback if it is unset.
func (r Reader) BoolOr(key string, fallback bool) bool {
	if !r.conf.Has(key) {
		return fallback
	}
	return r.Bool(key)
}

// Int32 returns an integer property, or the fallback if it is unset or not between minValue and maxValue.
func (r Reader) Int32(key string, fallback, minValue, maxValue int32) int32 {
	if !r.conf.Has(key) {
		return fallback
	}
	value, err := strconv.ParseInt(r.conf.Get(key), 10, 32)
	if err != nil || int32(value) < minValue || int32(value) > maxValue {
		r.RejectValue(key, "a whole number in range", fmt.Sprintf("write one from %d to %d", minValue, maxValue))
		return fallback
	}
	return int32(value)
}

// Count returns a non-negative integer property, or the fallback if it is unset or invalid.
func (r Reader) Count(key string, fallback int32) int32 {
	return r.Int32(key, fallback, 0, math.MaxInt32)
}

// Size returns a memory size, or the fallback if the property is unset or invalid. A number without a unit is in
// defaultUnit.
func (r Reader) Size(key string, fallback, defaultUnit Size) Size {
	if !r.conf.Has(key) {
		return fallback
	}
	size, err := ParseSize(r.conf[key].Value, defaultUnit)
	if err != nil {
		r.findings.AddError(r.conf[key].Field, err.Error(), SizeRemedy)
		return fallback
	}
	return size
}

// Quantity returns a non-negative Kubernetes quantity, or nil if the property is unset or invalid. The example of a
// valid value goes into the error.
func (r Reader) Quantity(key, example string) *resource.Quantity {
	if !r.conf.Has(key) {
		return nil
	}
	quantity, err := limits.ParseQuantity(r.conf.Get(key))
	if err != nil || quantity.Sign() < 0 {
		r.RejectValue(key, "a Kubernetes quantity", "write it like "+example)
		return nil
	}
	return &quantity
}

// IsSetAndSupported reports whether a property that Spark introduced in version major.minor is set and will take
// effect. It adds a warning if the property is set but the given version is older.
func (r Reader) IsSetAndSupported(key string, version Version, major, minor int) bool {
	if !r.conf.Has(key) {
		return false
	}
	if !version.AtLeast(major, minor) {
		r.findings.AddWarning(r.conf[key].Field,
			fmt.Sprintf("Spark %s ignores this; it came with %d.%d", version.Text, major, minor),
			"remove it or move to that version")
		return false
	}
	return true
}
