package server_test

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryReplyHasTheSecurityHeadersAndNoCookie(t *testing.T) {
	for target := range strings.FieldsSeq("/ /labo /exercices/delta /export/delta.py /healthz /nulle-part /api/v1/softmax /static/x/js/main.js") {
		header := send(http.MethodGet, target, "").Header()
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'") ||
			header.Get("X-Content-Type-Options") != "nosniff" || header.Get("X-Frame-Options") == "" || header.Get("Set-Cookie") != "" {
			t.Errorf("%s: %v", target, header)
		}
	}
}

type unread struct{ t *testing.T }

func (u unread) Read([]byte) (int, error) {
	u.t.Error("the body was read")
	return 0, os.ErrClosed
}

func TestABodyOverItsLimitIsRefusedUnread(t *testing.T) {
	for target, limit := range map[string]int64{
		"/api/v1/backprop": 8 << 20, "/api/v1/train": 8 << 20, "/api/v1/datasets": 20 << 20, "/labo/fichier": 21 << 20, "/diagnostic": 1 << 20,
	} {
		request, reply := httptest.NewRequest(http.MethodPost, target, unread{t}), httptest.NewRecorder()
		request.ContentLength = limit + 1
		if site().ServeHTTP(reply, request); reply.Code != http.StatusRequestEntityTooLarge || !strings.Contains(reply.Body.String(), "dépasse la limite") {
			t.Errorf("%s: %d %.100s", target, reply.Code, reply.Body)
		}
	}
}

func TestTheExamplesOfTheReference(t *testing.T) {
	reference, err := os.ReadFile("../../docs/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)\\$ curl http://127.0.0.1:8080/api/v1/(\\S+) --data-binary '(.*?)'\n(\\{.*?\\})\n").FindAllStringSubmatch(string(reference), -1)
	if len(examples) != 6 {
		t.Errorf("%d examples for 6 routes", len(examples))
	}
	for _, example := range examples {
		var shown object
		if err := json.Unmarshal([]byte(example[3]), &shown); err != nil {
			t.Fatal(err)
		}
		_, reply := call(t, strings.ReplaceAll(example[1], `\`, ""), example[2])
		for key, want := range shown {
			if !resembles(reply[key], want) {
				t.Errorf("%s: %s is %v, not %v", example[1], key, reply[key], want)
			}
		}
	}
}

// resembles allows for the rounding of the page, and for the keys that it leaves out.
func resembles(got, want any) bool {
	switch want := want.(type) {
	case float64:
		number, ok := got.(float64)
		return ok && math.Abs(number-want) <= 5e-4
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, resembles)
	case object:
		fields, _ := got.(object)
		for key := range want {
			if !resembles(fields[key], want[key]) {
				return false
			}
		}
		return true
	}
	return got == want
}

// FuzzQuery gives any query to every kind of page that reads one.
func FuzzQuery(f *testing.F) {
	paths := []string{"/", "/projection/gradient-poids", "/export/descente.py", "/export/verification.tex", "/export/delta/delta-tangente/1.svg",
		"/exercices/passe-arriere", "/exercices/formes", "/exercices/ligne-fausse", "/projection/exercices/cout", "/feuilles/corrige", "/diagnostic", "/partager"}
	for _, chapter := range chapters() {
		paths = append(paths, "/cours/"+chapter)
	}
	for at, query := range []string{
		"s=1&s=ln+2&s=-3/4&c=2&y=1&y=0&y=0&sk=2&p=2&q=3", "N=2&D=1&L=2&K=2&X=1&X=2&classes=1&classes=2&hidden=0&W0=1&W0=2&do=more:N",
		"do=cell=produit-lot.gradW,j=2,k=1&stage=9&tab=W&activation=relu", "eta=1e9&steps=3&eps=1e-13&nudge=1&decimals=8&mistake=reshaped&do=keep",
		"graine=7&r1=1&r1=2&r1=3&r1=4&r2=5&ligne=2&aide=2", "exercice=cout&variantes=2", "modele=relu&quantite=loss&resultat=1.5", "lien=/a?b%23c",
		"do=scene:1", "do=fewer:K&last.s.0=2&s=x;%zz&col=3&cell=retour.gradh", "do=repair&c=0", "do=normalize&y=0&y=0&y=0", "do=open-deep:2&i=2&j=2&k=3&d=2",
	} {
		f.Add(byte(at), query)
		f.Add(byte(at+len(paths)/2), query)
	}
	f.Fuzz(func(t *testing.T, at byte, query string) {
		request, reply := httptest.NewRequest(http.MethodGet, paths[int(at)%len(paths)], nil), httptest.NewRecorder()
		request.URL.RawQuery = query
		site().ServeHTTP(reply, request)
		if reply.Code != http.StatusOK && reply.Code != http.StatusSeeOther {
			t.Fatalf("%s: status %d", request.URL, reply.Code)
		}
		if location := reply.Header().Get("Location"); location != "" && !strings.HasPrefix(location, request.URL.Path) {
			t.Fatalf("%s leads to %s", request.URL, location)
		}
	})
}
