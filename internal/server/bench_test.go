package server_test

import (
	"net/http"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// BenchmarkUpdate times whole updates, compression included. Run it with -cpu 1, so that the time
// is the CPU time, garbage collection included.
func BenchmarkUpdate(b *testing.B) {
	for _, chapter := range chapters() {
		b.Run(chapter, func(b *testing.B) {
			document, err := goquery.NewDocumentFromReader(send(http.MethodGet, "/cours/"+chapter, "").Body)
			if err != nil {
				b.Fatal(err)
			}
			target := "/cours/" + chapter + "?" + submitted(document).Encode()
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
