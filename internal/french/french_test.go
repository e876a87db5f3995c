package french_test

import (
	"math"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"retroprop/internal/french"
)

func TestParseReadsFrenchTyping(t *testing.T) {
	for want, texts := range map[float64][]string{
		-0.75:     {"-0,75", "−0,75", "-3/4", " -.75 ", "-7,5e-1", "–0.75", "3 / -4", "- 0,75", "-75E-2"},
		1000.5:    {"1 000,5", "1\u202f000,5", "1\u00a0000.5", "+1000,5"},
		math.Ln2:  {"ln 2", "ln(2)", "ln2", "LN (2)", "-ln(1/2)"},
		1e9:       {"1e9", "1e+09", "1e 09", "1 000 000 000"},
		3:         {"3,", "3."},
		-math.Ln2: {"−ln 2"},
	} {
		for _, text := range texts {
			if got, err := french.Parse(text); err != nil || got != want {
				t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
			}
		}
	}
	if zero, _ := french.Parse("-0"); math.Signbit(zero) {
		t.Error("-0 keeps its sign")
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for cause, texts := range map[string][]string{
		"pas un nombre": {"NaN", "inf", "0x10", "1,2,3", "1 2", "1.000,5", "-", "1/2/3", "1_000", "ln", "ln 1/2", "1e", strings.Repeat("1", 99)},
		"manque":        {"", "  "},
		"zéro":          {"1/0", "0/0"},
		"logarithme":    {"ln 0", "ln(-1)"},
		"trop grand":    {"1e10", "-1000000001", "1e999", "1/1e-300", "1e300/1e-300"},
	} {
		for _, text := range texts {
			if _, err := french.Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("Parse(%q) fails with %v, want a message with %q", text, err, cause)
			}
		}
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		v           float64
		full, short string
	}{
		{-1e-9, "−1,0 × 10⁻⁹", "−10⁻⁹"},
		{8.5e-18, "8,5 × 10⁻¹⁸", "8,5 × 10⁻¹⁸"},
		{1234.5678, "1 234,568", "1 234,568"},
		{-0.5, "−0,500", "−0,5"},
		{100, "100,000", "100"},
		{math.Copysign(0, -1), "0", "0"},
		{2.5e300, "2,500 × 10³⁰⁰", "2,5 × 10³⁰⁰"},
		{math.Inf(-1), "trop grand", "trop grand"},
		{math.NaN(), "indéfini", "indéfini"},
	} {
		got := strings.ReplaceAll(french.Format(c.v, 3)+"|"+french.Short(c.v, 3), "\u202f", " ")
		if want := c.full + "|" + c.short; got != want {
			t.Errorf("%v is written %q, want %q", c.v, got, want)
		}
	}
}

func TestLinksAndFieldsRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	values := []float64{0, 1e-7, 1e9, -1e9, 5e-324}
	for range 2000 {
		values = append(values, (2*rng.Float64()-1)*math.Pow(10, float64(rng.IntN(30)-20)))
	}
	for _, v := range values {
		link := french.ForLink(v)
		if url.QueryEscape(link) != link {
			t.Errorf("%q needs escaping", link)
		}
		for _, text := range []string{link, french.ForField(link)} {
			if got, err := french.Parse(text); err != nil || got != v {
				t.Fatalf("%v written %q reads back as %v, %v", v, text, got, err)
			}
		}
	}
}

func TestTypography(t *testing.T) {
	for got, want := range map[string]string{
		french.Typeset("L'idée : « oui » ?"): "L’idée\u00a0: «\u00a0oui\u00a0»\u00a0?",
		french.HTML("<b> 10⁻¹⁸ 10³"):         "&lt;b&gt; 10<sup>−18</sup> 10<sup>3</sup>",
		french.List([]string{"1", "2", "3"}): "1, 2 et 3",
		french.Count(2000, "pli"):            "2\u202f000\u00a0plis",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"-0,75", "1 000,5", "ln(1/2)", "-3/4", "1e 09"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := french.Parse(text); err == nil && !(math.Abs(v) <= french.Largest) {
			t.Errorf("Parse(%q) accepts %v", text, v)
		}
	})
}
