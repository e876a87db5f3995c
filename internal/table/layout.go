package table

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"retroprop/internal/french"
)

const sampleSize = 200

var (
	errOneColumn = refuse("Ce fichier n’a qu’une colonne. Il en faut au moins deux, une mesure et la classe, séparées par une virgule, un point-virgule ou une tabulation.")
	errTooWide   = refuse("Le fichier a plus de %s colonnes : c’est la limite.", french.Int(MostColumns))

	separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([,;\t|])"?[,;\t ]*\n`)
)

// sample returns the first rows, as far as they can be read.
func sample(text string, separator rune) []record {
	var records []record
	_ = eachRecord(text, separator, func(r record) error { // the full pass reports faults
		records = append(records, record{slices.Clone(r.cells), r.line})
		if len(records) == sampleSize {
			return io.EOF
		}
		return nil
	})
	return records
}

// findSeparator obeys Excel's « sep= » line, or else takes the separator that gives the most rows of
// one length. The comma comes last, since decimal commas can split rows evenly too.
func findSeparator(text string) (string, rune) {
	candidates := []rune{'\t', ';', '|', ','}
	if match := separatorLine.FindStringSubmatch(text); match != nil {
		candidates = []rune{rune(match[1][0])}
		text = strings.Repeat("\n", strings.Count(match[0], "\n")) + text[len(match[0]):] // line numbers stay those of the file
	}
	head := text[:min(len(text), 1<<20)]
	best, bestScore := candidates[len(candidates)-1], 0
	for _, separator := range candidates {
		records := sample(tightenQuotes(head, separator), separator)
		score := len(slices.DeleteFunc(slices.Clone(records), func(r record) bool { return len(r.cells) < 2 }))
		if separator == ',' {
			_, score = commonest(records, func(r record) int { return len(r.cells) })
		}
		if score > bestScore && 2*score >= len(records) || score > bestScore && separator == ',' {
			best, bestScore = separator, score
		}
	}
	return tightenQuotes(text, best), best
}

// tightenQuotes removes the spaces after a closing quote, which encoding/csv refuses.
func tightenQuotes(text string, separator rune) string {
	if !strings.Contains(text, `" `) && !strings.Contains(text, ` "`) {
		return text
	}
	edge := `[\n` + string(separator) + `]`
	return regexp.MustCompile(`(") +(`+edge+`|$)|(\t) +(")`).ReplaceAllString(text, "$1$2$3$4")
}

// commonest returns the most frequent size of at least 2, and how many rows have it.
func commonest(records []record, size func(record) int) (value, count int) {
	counts := map[int]int{}
	for _, r := range records {
		if n := size(r); n >= 2 {
			if counts[n]++; counts[n] >= count {
				value, count = n, counts[n]
			}
		}
	}
	return value, count
}

// A layout tells where the data start and what their columns are called.
type layout struct {
	names     []string // nil without a header
	preamble  []int
	firstLine int
	width     int
}

func findLayout(records []record) (layout, error) {
	width, _ := commonest(records, record.width)
	switch {
	case width == 0:
		return layout{}, errOneColumn
	case width > MostColumns+1:
		return layout{}, errTooWide
	}

	numeric := numericColumns(records, width)
	first := slices.IndexFunc(records, func(r record) bool { return isData(r, numeric) })
	if first < 0 {
		return layout{}, refuse("Ce fichier ne contient aucune ligne de mesures. Il faut au moins une colonne de nombres, et une colonne pour la classe.")
	}
	header := pickHeader(records, first, numeric)
	if header < 0 && namesAreNumbers(records[first:], numeric) {
		header = first
	}
	// All that follows a header is data, so that a row of stray words is reported and not dropped.
	above := first
	if header >= 0 {
		above, first = header, header+1
	} else if at := slices.IndexFunc(records[:first], func(r record) bool { return r.filled() > 1 && recurs(r, records[first:], numeric) }); at >= 0 {
		above, first = at, at
	}

	l := layout{firstLine: records[first].line, width: width}
	for _, r := range records[:above] {
		l.preamble = append(l.preamble, r.line)
	}
	if header >= 0 {
		l.names = records[header].cells
		// R writes row numbers without a name over them.
		if len(l.names) == width-1 && countsRows(records[first:]) {
			l.names = append([]string{""}, l.names...)
		}
		l.width = max(records[header].width(), min(width, len(l.names)))
	}
	if l.width > MostColumns {
		return layout{}, errTooWide
	}
	return l, nil
}

// numericColumns tells the columns that mostly hold numbers, in the later half of the sample.
func numericColumns(records []record, width int) []bool {
	numeric := make([]bool, width)
	for at := range numeric {
		balance, seen := 0, false
		for _, r := range records[len(records)/2:] {
			switch {
			case at >= len(r.cells) || r.filled() < 2 || isMissing(r.cells[at]):
			case isNumber(r.cells[at]):
				balance, seen = balance+1, true
			default:
				balance--
			}
		}
		numeric[at] = seen && balance >= 0
	}
	return numeric
}

// isData reports whether a row is no short title, and holds at least as many numbers as words where numbers are due.
func isData(r record, numeric []bool) bool {
	var numbers, words int
	for at, cell := range r.cells[:min(len(r.cells), len(numeric))] {
		switch {
		case !numeric[at] || cell == "":
		case isNumber(cell) || isMissing(cell):
			numbers++
		default:
			words++
		}
	}
	return r.filled() >= 2 && r.width() >= len(numeric)-1 && numbers > 0 && numbers >= words
}

// pickHeader finds, among the rows above the first data, the fullest one that is full enough.
// Of two alike, the second is the header only if the first can be a short title.
func pickHeader(records []record, first int, numeric []bool) int {
	header, most := -1, max(2, (records[first].filled()+1)/2)-1
	for at, r := range records[:first] {
		filled := r.filled()
		if (filled > most || (header >= 0 && filled == most && filled <= 2)) && !recurs(r, records[first:], numeric) {
			header, most = at, filled
		}
	}
	return header
}

// recurs reports whether a row has a word that comes again below in its column, as a class does and a name does not.
func recurs(r record, below []record, numeric []bool) bool {
	for at, cell := range r.cells[:min(len(r.cells), len(numeric))] {
		same := func(other record) bool {
			return at < len(other.cells) && other.cells[at] == cell && isData(other, numeric)
		}
		if !numeric[at] && cell != "" && slices.ContainsFunc(below, same) {
			return true
		}
	}
	return false
}

// namesAreNumbers spots a header such as « 0, 1, 2, classe » or « 2023, 2024, pays »: whole numbers
// that count up, and no word that comes again below.
func namesAreNumbers(records []record, numeric []bool) bool {
	var numbers []float64
	var words int
	for _, cell := range records[0].cells {
		if n, ok := parseNumber(cell); ok {
			numbers = append(numbers, n.value)
		} else if cell != "" {
			words++
		}
	}
	for at, n := range numbers {
		if n != float64(int(numbers[0])+at) {
			return false
		}
	}
	return len(records) > 5 && len(numbers) >= 2 && (words > 0 || (numbers[0] == 0 && len(numbers) >= 3)) && !recurs(records[0], records[1:], numeric)
}

func countsRows(records []record) bool {
	for at, r := range records {
		if n, ok := parseNumber(r.cells[0]); !ok || n.value != float64(at+1) {
			return false
		}
	}
	return true
}
