package rbac

// This file has the sets of permissions that descriptors commonly need.

// AllowReconciling returns the permissions for reconciling the resources of a CRD. The noun names such a resource in
// messages.
func AllowReconciling(crdName, noun string) []Permission {
	return []Permission{
		Allow(crdName, "list watch", "no "+noun+" is served, since the operator cannot fill its cache"),
		Allow(crdName, "get", "no "+noun+" proceeds past a step that needs a live read"),
		Allow(crdName+"/status", "update", "no "+noun+" starts or has a status, since each step is stored first"),
		Allow(crdName+"/finalizers", "update", OwnerReferenceDenied(noun)),
	}
}

// AllowManaging returns the permissions for creating, updating and adopting objects that a resource owns. The noun
// names the owner in messages.
func AllowManaging(target, noun string) []Permission {
	return []Permission{
		Allow(target, "list watch", "no "+noun+" is served, since the operator cannot fill its cache"),
		Allow(target, "get create", "no "+noun+" starts"),
		Allow(target, "update delete", "a "+noun+" does not follow edits"),
		Allow(target, "patch", OrphanNotAdopted),
	}
}

// AllowPerAttempt returns the permissions for objects that are created anew for each attempt of a job. The argument
// ifNotCreated says what goes wrong if the operator cannot create them.
func AllowPerAttempt(target, ifNotCreated string) []Permission {
	return []Permission{
		Allow(target, "create get", ifNotCreated),
		Allow(target, "list watch delete", NoSecondAttempt),
		Allow(target, "patch", OrphanNotAdopted),
	}
}

// OwnerReferenceDenied is the IfMissing text of a permission to update an owner's finalizers subresource.
func OwnerReferenceDenied(noun string) string {
	return "no " + noun + " starts on a cluster with the admission plugin OwnerReferencesPermissionEnforcement"
}
