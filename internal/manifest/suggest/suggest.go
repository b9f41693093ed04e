// Package suggest finds the known word that a misspelled word was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// maxEditDistance is 2 because swapping two letters takes two edits.
	maxEditDistance = 2
	// maxShortWordLength is the length up to which two arbitrary edits could turn a word into an unrelated one.
	maxShortWordLength = 5
)

// Nearest returns the known word of which word is most likely a misspelling, ignoring case. It returns "" if no known
// word is close, or if word is itself known.
func Nearest(word string, known []string) string {
	lowerWord := strings.ToLower(word)
	nearest := ""
	distanceToBeat := maxEditDistance + 1
	for _, candidate := range known {
		if candidate == word {
			return ""
		}
		// The two cheap lower bounds of the edit distance rule out most candidates.
		lengthDifference := len(candidate) - len(word)
		if max(lengthDifference, -lengthDifference) >= distanceToBeat {
			continue
		}
		lowerCandidate := strings.ToLower(candidate)
		if countExtraLetters(lowerWord, lowerCandidate) >= distanceToBeat {
			continue
		}

		distance := levenshtein.ComputeDistance(lowerWord, lowerCandidate)
		isPlausible := distance < maxEditDistance || len(word) > maxShortWordLength ||
			IsAnagram(lowerWord, lowerCandidate)
		if distance < distanceToBeat && isPlausible {
			nearest, distanceToBeat = candidate, distance
		}
	}
	return nearest
}

// countExtraLetters counts the letters of a that b lacks, which is a lower bound of the edit distance.
func countExtraLetters(a, b string) int {
	var available [128]int32
	for _, letter := range b {
		available[int(letter)%len(available)]++
	}
	extra := 0
	for _, letter := range a {
		slot := int(letter) % len(available)
		available[slot]--
		if available[slot] < 0 {
			extra++
		}
	}
	return extra
}

// IsAnagram reports whether two words have the same letters, in any order.
func IsAnagram(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for _, letter := range a {
		if strings.Count(a, string(letter)) != strings.Count(b, string(letter)) {
			return false
		}
	}
	return true
}

// Remedy returns a remedy that suggests the known word nearest to word, or fallback if no known word is close.
func Remedy(word string, known []string, fallback string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return "write " + nearest + ", if that is meant"
	}
	return fallback
}
