//go:build integration

package integration

import (
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// ledger holds every test to invariant 1. It sees each version of each driver pod.
type ledger struct {
	mutex sync.Mutex
	// live is by the job's name, and launched by its UID and the attempt.
	live, launched map[string]types.UID
	faults         map[string][]string
}

var drivers = ledger{live: map[string]types.UID{}, launched: map[string]types.UID{}, faults: map[string][]string{}}

func (l *ledger) handler() cache.ResourceEventHandler {
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    func(pod any) { l.see(pod, true) },
		UpdateFunc: func(_, pod any) { l.see(pod, true) },
		DeleteFunc: func(pod any) { l.see(pod, false) },
	}
}

func (l *ledger) see(object any, exists bool) {
	if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = missed.Obj
	}
	pod := object.(*corev1.Pod)
	owner := metav1.GetControllerOf(pod)
	if pod.Labels["spark-role"] != "driver" || owner == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	name, attempt := pod.Namespace+"/"+owner.Name, fmt.Sprint(owner.UID, "/", pod.Labels["stoker.dev/attempt"])
	if other, known := l.launched[attempt]; known && other != pod.UID {
		l.faults[pod.Namespace] = append(l.faults[pod.Namespace], "the attempt "+attempt+" was launched twice")
	}
	l.launched[attempt] = pod.UID

	switch other := l.live[name]; {
	case !exists || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed:
		if other == pod.UID {
			delete(l.live, name)
		}
	case other != "" && other != pod.UID:
		l.faults[pod.Namespace] = append(l.faults[pod.Namespace], name+" had two live drivers")
	default:
		l.live[name] = pod.UID
	}
}

func (l *ledger) faultsIn(namespace string) []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.faults[namespace]
}
