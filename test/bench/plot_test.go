//go:build bench

package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// plotOfBursts draws driver pods over time, as SVG, for as long as the slowest burst of full size took.
func plotOfBursts(bursts []*burst) string {
	const left, top, width, height = 60.0, 20.0, 620.0, 280.0
	colours := []string{"#6b7280", "#0072b2", "#009e73", "#d55e00"}
	seconds, pods := 0.0, bursts[0].launches
	for _, r := range bursts {
		if r.launches == pods {
			seconds = max(seconds, 10*math.Ceil((slices.Max(r.pods)+1)/10))
		}
	}
	x := func(second float64) float64 { return left + width*second/seconds }
	y := func(count int) float64 { return top + height - height*float64(count)/float64(pods) }

	var svg strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 345" font-family="sans-serif" font-size="12">`)
	line(`<rect width="700" height="345" fill="white"/>`)
	for step := range 6 {
		count, second := pods*step/5, seconds*float64(step)/5
		line(`<path d="M%.0f %.0fh%.0f" stroke="#e5e7eb"/>`, left, y(count), width)
		line(`<text x="%.0f" y="%.0f" text-anchor="end">%d</text>`, left-8, y(count)+4, count)
		line(`<text x="%.0f" y="%.0f" text-anchor="middle">%.0f</text>`, x(second), top+height+18, second)
	}
	line(`<text x="%.0f" y="338" text-anchor="middle">Seconds</text>`, left+width/2)
	line(`<text transform="translate(14 %.0f) rotate(-90)" text-anchor="middle">Driver pods</text>`, top+height/2)
	for i, r := range bursts {
		var points []string
		for second := 0.0; second <= seconds; second++ {
			before, _ := slices.BinarySearch(r.pods, second)
			if points = append(points, fmt.Sprintf("%.0f,%.1f", x(second), y(before))); before == r.launches {
				break
			}
		}
		line(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, strings.Join(points, " "), colours[i])
		line(`<text x="%.0f" y="%.0f" text-anchor="end" fill="%s">%s: %.0f a minute</text>`,
			left+width, top+height-95+float64(18*i), colours[i], r.launcher, r.perMinute())
	}
	line(`</svg>`)
	return svg.String()
}
