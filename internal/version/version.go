// Package version holds seawall's release number.
package version

// number is set for a release with
//
//	-ldflags "-X github.com/seawall/seawall/internal/version.number=1.2.3"
var number = "0.2.0"

// String returns the release number, without a leading "v".
func String() string { return number }
