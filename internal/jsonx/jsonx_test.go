package jsonx

import "testing"

func TestAMapIsWrittenInOneOrder(t *testing.T) {
	for range 50 {
		if got, err := Marshal(map[string]int{"port": 3, "dir": 1, "tokenFile": 4, "installed": 2}); string(got) != `{"dir":1,"installed":2,"port":3,"tokenFile":4}` {
			t.Fatalf("got %s, %v", got, err)
		}
	}
}
