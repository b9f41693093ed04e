package sparkconf

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// Size is an amount of memory in bytes.
type Size int64

// Units of Size. As in Spark and the JVM, all of them are binary.
const (
	Byte Size = 1
	KiB       = Byte << 10
	MiB       = KiB << 10
	GiB       = MiB << 10
	TiB       = GiB << 10
	PiB       = TiB << 10
)

// MaxSize is the largest size that ParseSize accepts. It leaves room to add up a pod's memory without overflow.
const MaxSize = 64 * PiB

// SizeRemedy tells a user how to correct a value that ParseSize rejects.
const SizeRemedy = "write it like 512m, 4g, 4Gi or 1.5g"

var (
	sizePattern   = regexp.MustCompile(`^(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}) ?(?:([kmgtp])(?:i|b|ib)?|(b))?$`)
	unitsBySuffix = map[string]Size{"b": Byte, "k": KiB, "m": MiB, "g": GiB, "t": TiB, "p": PiB}
)

// ParseSize parses a size such as 512m, 4g, 4G, 4Gi, 4gb or 1.5g. A number without a unit is in defaultUnit.
func ParseSize(text string, defaultUnit Size) (Size, error) {
	match := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return 0, fmt.Errorf("%q is not a size", text)
	}
	unit, hasUnit := unitsBySuffix[match[2]+match[3]]
	if !hasUnit {
		unit = defaultUnit
	}

	// The pattern matches only valid decimal numbers.
	amount, _ := new(big.Rat).SetString(match[1])
	amount.Mul(amount, big.NewRat(int64(unit), 1))
	bytes := new(big.Int).Quo(amount.Num(), amount.Denom())
	if !bytes.IsInt64() || Size(bytes.Int64()) > MaxSize {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return Size(bytes.Int64()), nil
}

// MiB returns the size in whole MiB, rounded down as Spark does.
func (s Size) MiB() int64 {
	return int64(s / MiB)
}
