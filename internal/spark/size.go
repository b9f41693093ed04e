package spark

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// Size is an amount of memory in bytes.
type Size int64

// The units. As in Spark and the JVM, all of them are binary.
const (
	Byte Size = 1
	KiB       = Byte << 10
	MiB       = KiB << 10
	GiB       = MiB << 10
	TiB       = GiB << 10
	PiB       = TiB << 10

	// maxSize leaves room to add the parts of a pod's memory without overflow.
	maxSize = 64 * PiB
)

var (
	sizePattern = regexp.MustCompile(`^(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}) ?(?:([kmgtp])(?:i|b|ib)?|(b))?$`)
	units       = map[string]Size{"b": Byte, "k": KiB, "m": MiB, "g": GiB, "t": TiB, "p": PiB}
)

// ParseSize reads a size as people write it: 512m, 4g, 4G, 4Gi, 4gb or 1.5g. A number alone counts in the unit bare.
func ParseSize(text string, bare Size) (Size, error) {
	match := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return 0, fmt.Errorf("%q is not a size", text)
	}
	unit, named := units[match[2]+match[3]]
	if !named {
		unit = bare
	}
	amount, _ := new(big.Rat).SetString(match[1])
	amount.Mul(amount, big.NewRat(int64(unit), 1))
	bytes := new(big.Int).Quo(amount.Num(), amount.Denom())
	if !bytes.IsInt64() || Size(bytes.Int64()) > maxSize {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return Size(bytes.Int64()), nil
}

// MiB returns the size in whole MiB, rounded down as Spark does.
func (s Size) MiB() int64 { return int64(s / MiB) }
