package plugins

import (
	"io/fs"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/property"
)

func granted(t rapid.TB, site string) Grants {
	grants := Grants{Sites: []string{site}}
	if err := grants.tidy(); err != nil {
		t.Fatal(err)
	}
	return grants
}

func TestSitesAreMatchedAsABrowserReadsThem(t *testing.T) {
	for _, c := range []struct {
		site, address string
		want          bool
	}{
		{"shop.test", "https://SHOP.test:8443/a", true},
		{"shop.test", "blob:https://shop.test/1", true},
		{"shop.test", "https://www.shop.test/", false},
		{"shop.test", "https://shop.test@other.test/", false},
		{"shop.test", `https://other.test\@shop.test/`, false},
		{"shop.test", "file://shop.test/a", false},
		{"*.shop.test", "http://shop.test/", true},
		{"*.shop.test", "http://a.b.shop.test/", true},
		{"*.shop.test", "http://myshop.test/", false},
		{"shop.test:443", "https://shop.test/", true},
		{"shop.test:443", "http://shop.test/", false},
		{"shop.test:80", "http://shop.test:8080/", false},
		{"Bücher.test", "https://xn--bcher-kva.test/", true},
		{"[::1]:3000", "http://[0::1]:3000/", true},
		{"*", "file:///page.html", true},
	} {
		if got := granted(t, c.site).cover(c.address); got != c.want {
			t.Errorf("%s covers %s: %v", c.site, c.address, got)
		}
	}
}

func TestOnlyTheHostOfAnAddressCounts(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		site := rapid.StringMatching(`[a-m]{1,8}\.test`).Draw(t, "site")
		joint := rapid.SampledFrom([]string{"/", "?", "#", `\`, "/.", "/@", "?@", "#@", `\@`}).Draw(t, "joint")
		grants := granted(t, "*."+site)
		if !grants.cover("https://"+site+joint+"other.test") || grants.cover("https://other.test"+joint+site) {
			t.Fail()
		}
	})
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"name":"a","version":"1","abi":1,"provides":{"tools":[".\\a.js"],"rank":"b/../r.wasm"},"grants":{"sites":["*.A.test:80"]}}`)
	f.Add(`{"abi":2}`)
	f.Add("{\n,")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseManifest([]byte(text))
		if err != nil {
			return
		}
		for _, file := range append(m.Provides.modules(), m.Name) {
			if !fs.ValidPath(file) {
				t.Errorf("%q leaves its folder", file)
			}
		}
		encoded, _ := jsonx.Marshal(m)
		if again, err := parseManifest(encoded); err != nil || !reflect.DeepEqual(again.Provides, m.Provides) {
			t.Errorf("%s does not read back: %v", encoded, err)
		}
	})
}
