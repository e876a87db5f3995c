package server_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// submitted is the query that a browser sends for a chapter's form: every field, defaults included.
func submitted(b *testing.B, chapter string) string {
	b.Helper()
	document, err := goquery.NewDocumentFromReader(send(http.MethodGet, "/cours/"+chapter, "").Body)
	if err != nil {
		b.Fatal(err)
	}
	query := url.Values{}
	for _, field := range document.Find("input[type=text], input[checked], option[selected]").EachIter() {
		query.Add(field.Closest("[name]").AttrOr("name", ""), field.AttrOr("value", ""))
	}
	return query.Encode()
}

// BenchmarkUpdate times whole updates, compression included. Run it with -cpu 1, so that the time
// is the CPU time, garbage collection included.
func BenchmarkUpdate(b *testing.B) {
	for _, chapter := range chapters() {
		b.Run(chapter, func(b *testing.B) {
			target := "/cours/" + chapter + "?" + submitted(b, chapter)
			update := func() int {
				return send(http.MethodGet, target, "", "HX-Request", "true", "Accept-Encoding", "gzip").Body.Len()
			}
			size := update()
			b.ReportAllocs()
			for b.Loop() {
				update()
			}
			b.ReportMetric(float64(size), "gzipped-B")
		})
	}
}
