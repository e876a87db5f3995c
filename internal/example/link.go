package example

import (
	"net/url"
	"slices"
	"strconv"

	"retroprop/internal/nn"
	"retroprop/internal/param"
)

// Fits reports whether the lesson pages can show a network of this shape.
func Fits(shape nn.Shape) bool { return shape.D <= MaxD && shape.L <= MaxL && shape.K <= MaxK }

// Link writes a network and a batch as the reader's example, rounded to four decimals.
// It reports false when a size or a number is beyond the limits.
func Link(net nn.Network, batch nn.Batch) (link string, valid bool) {
	query := url.Values{}
	for key, size := range map[string]int{"N": batch.Len(), "D": net.D, "K": net.K} {
		query.Set(key, strconv.Itoa(size))
	}
	if net.HasHidden() {
		query.Set("L", strconv.Itoa(net.L))
		query.Set("activation", net.Activation.Name)
	} else {
		query.Set("hidden", "0")
	}

	setWeights(query, net)
	setNumbers(query, "X", batch.X.RawMatrix().Data, toFourDecimals)
	for i := range batch.Len() {
		query.Add("classes", strconv.Itoa(1+batch.Class(i)))
	}
	form := Read(query).Form
	faulty := slices.ContainsFunc(form.Entries(), func(entry *param.Entry) bool { return entry.Control.Fault != "" })
	return param.Encode(form.Link(func(*param.Entry) bool { return true })), !faulty
}
