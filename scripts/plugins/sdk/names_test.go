package sdk

import "testing"

func TestNamesAreIdentifiersAndDiffer(t *testing.T) {
	names := Names{}
	for _, c := range [][3]string{
		{"Sign in", "button", "signInButton"},
		{"sign-in!", "button", "signInButton_2"},
		{"2 Größen", "x-menu", "_2GrößenXMenu"},
		{"", "", "_"},
	} {
		if got := names.For(c[0], c[1]); got != c[2] {
			t.Errorf("For(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
