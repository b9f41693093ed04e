package kinds

// Event is a Kubernetes event to record on a resource.
type Event struct {
	// Warning makes the event's type Warning, in place of Normal.
	Warning         bool
	Reason, Message string
	// Pod names the pod that the event is about. It keeps events about different pods from being merged as repeats.
	Pod string
}
