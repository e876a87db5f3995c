package widget

import (
	"math"

	"retroprop/internal/check"
	"retroprop/internal/french"
	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// A derivation gives values to the named lines of a lesson's « calcul » block.
type derivation struct {
	at     []sheet.Index
	chains []chain
	notes  []sheet.Note
}

// A chain is lines that are all equal.
type chain struct {
	want  float64      // from package nn, which no overflow or cancellation spoils
	probe *check.Probe // for a derivative
	lines []line
}

// A line mirrors the TeX of the same name, operation for operation, weaknesses included.
type line struct {
	name  string
	value func() float64
	words string // shown in place of a value
}

func is(name string, value func() float64) line { return line{name: name, value: value} }

func equal(want float64, lines ...line) chain { return chain{want: want, lines: lines} }

// alone is a line that equals no other.
func alone(name string, v float64) chain { return equal(v, is(name, func() float64 { return v })) }

func derivative(want float64, probe check.Probe, lines ...line) chain {
	return chain{want, &probe, lines}
}

func derive(indices []sheet.Index, chains ...chain) derivation {
	return derivation{at: indices, chains: chains}
}

// at names indices, given as one letter each and counted from 0. The letter c is c*, and l is k′.
func at(letters string, values ...int) []sheet.Index {
	indices := make([]sheet.Index, len(values))
	for n, value := range values {
		letter := letters[n : n+1]
		switch letter {
		case "c":
			letter = "c*"
		case "l":
			letter = "k′"
		}
		indices[n] = sheet.Index{Letter: letter, Value: value + 1}
	}
	return indices
}

func (d derivation) noting(condition bool, sentence string, values ...any) derivation {
	if condition {
		d.notes = append(d.notes, note(sheet.Remark, sentence, values...))
	}
	return d
}

// Values are the live part of a derivation.
type Values struct {
	At    []sheet.Index
	Lines map[string]sheet.LineValue
	Notes []sheet.Note
}

// Derive evaluates a derivation of DerivationNames.
func (e *Example) Derive(name string) Values {
	d := derivationNamed(name)(e)
	values := Values{At: d.at, Lines: map[string]sheet.LineValue{}, Notes: d.notes}
	var results []check.Result
	for _, c := range d.chains {
		values.Notes = append(values.Notes, e.evaluate(c, values.Lines)...)
		if c.probe != nil {
			results = append(results, c.probe.Check(c.want, c.probe.Step))
		}
	}
	if len(results) > 0 {
		values.Notes = append(values.Notes, e.confirmation(results))
	}
	return values
}

// evaluate stores the values of a chain's lines, and tells of those that floating point spoils.
func (e *Example) evaluate(c chain, into map[string]sheet.LineValue) []sheet.Note {
	var overflow, inexact bool
	for _, l := range c.lines {
		if l.words != "" {
			into[l.name] = sheet.LineValue{Text: l.words}
			continue
		}
		v := l.value()
		if !nn.Finite(v) {
			into[l.name], overflow = sheet.LineValue{Text: "hors limites"}, true
			continue
		}
		off := math.Abs(v-c.want) > 1e-6*math.Abs(c.want)
		into[l.name], inexact = sheet.LineValue{Number: v, Text: e.format(v), IsNumber: true, Inexact: off}, inexact || off
	}

	var notes []sheet.Note
	switch {
	case !nn.Finite(c.want):
		notes = append(notes, note(sheet.Warning, "Cette quantité existe, mais elle est trop grande pour un float64, qui s’arrête vers #.", french.Short(math.MaxFloat64, 1)))
	case overflow:
		notes = append(notes, note(sheet.Warning, "Hors limites : calculée telle qu’elle est écrite, la ligne passe par un nombre trop grand ou trop petit pour un float64. L’égalité reste vraie, et sa valeur est #.", e.format(c.want)))
	}
	if inexact {
		notes = append(notes, note(sheet.Warning, "† Calculée telle qu’elle est écrite, la ligne est faussée par les arrondis de la machine. L’égalité reste vraie, et sa valeur est #.", e.format(c.want)))
	}
	return notes
}

// confirmation tells what finite differences make of a derivation's results.
func (e *Example) confirmation(results []check.Result) sheet.Note {
	worst := check.Confirmed
	var estimates []string
	for _, r := range results {
		worst, estimates = max(worst, r.Verdict), append(estimates, e.format(r.Estimate))
	}
	found := french.List(estimates)
	switch worst {
	case check.Confirmed:
		return note(sheet.Confirmation, "Les différences finies donnent aussi #.", found)
	case check.Negligible:
		return note(sheet.Confirmation, "Les différences finies donnent # : l’écart est négligeable, et elles ne mesurent pas plus finement une pente aussi faible.", found)
	case check.Kink:
		return note(sheet.Remark, "Les différences finies donnent #, car elles enjambent le coude de ReLU, où la dérivée n’existe pas. Par convention, la pente y vaut 0.", found)
	case check.Rounding, check.Coarse:
		return note(sheet.Remark, "Les différences finies ne peuvent pas trancher ici : sur des nombres aussi grands, une petite variation se perd dans les arrondis.")
	case check.OutOfRange:
		return note(sheet.Remark, "Les différences finies ne peuvent pas trancher ici : ces nombres sortent des limites d’un float64.")
	default:
		return note(sheet.Warning, "Les différences finies donnent # et contredisent la formule.", found)
	}
}

// sum is Σ term(0), …, term(count − 1).
func sum(count int, term func(int) float64) float64 {
	var total float64
	for at := range count {
		total += term(at)
	}
	return total
}

// settled returns 0 for what is only the rounding error of a sum of terms of about the given size.
func settled(v, size float64) float64 {
	if math.Abs(v) <= 1e-14*size {
		return 0
	}
	return v
}

// kronecker is 𝟙[a = b].
func kronecker(a, b int) float64 {
	if a == b {
		return 1
	}
	return 0
}
