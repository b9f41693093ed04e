package documented

// SimulationResult says how the autoscaler follows one simulated load. Each range covers all the random seeds.
type SimulationResult struct {
	// Load describes the load, in records a second.
	Load     string
	Rescales Range
	// DirectionChanges counts how often a scale-up follows a scale-down, or the reverse.
	DirectionChanges Range
	// MinutesBehind is how long the backlog was more than a minute of input.
	MinutesBehind Range
	// UtilizationPercent is the mean utilization.
	UtilizationPercent Range
}

// Range holds the lowest and the highest of some measurements.
type Range struct {
	Min, Max int
}

// AutoscalerSimulations lists the results that the simulation in internal/flink/autoscaler must reproduce.
var AutoscalerSimulations = []SimulationResult{
	{
		Load:               "Step up: 2,000 to 8,000 after 2 h",
		Rescales:           Range{Min: 2, Max: 2},
		DirectionChanges:   Range{Min: 0, Max: 0},
		MinutesBehind:      Range{Min: 27, Max: 31},
		UtilizationPercent: Range{Min: 40, Max: 54},
	},
	{
		Load:               "Step down: 8,000 to 2,000 after 2 h",
		Rescales:           Range{Min: 2, Max: 2},
		DirectionChanges:   Range{Min: 0, Max: 0},
		MinutesBehind:      Range{Min: 0, Max: 0},
		UtilizationPercent: Range{Min: 40, Max: 40},
	},
	{
		Load:               "Ramp: 2,000 to 20,000 in 12 h",
		Rescales:           Range{Min: 4, Max: 4},
		DirectionChanges:   Range{Min: 0, Max: 0},
		MinutesBehind:      Range{Min: 0, Max: 0},
		UtilizationPercent: Range{Min: 66, Max: 67},
	},
	{
		Load:               "Daily: 2,000 to 12,000 and back, for 7 days",
		Rescales:           Range{Min: 39, Max: 48},
		DirectionChanges:   Range{Min: 13, Max: 13},
		MinutesBehind:      Range{Min: 0, Max: 0},
		UtilizationPercent: Range{Min: 57, Max: 60},
	},
}
