package dataset

import (
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
)

// Images stay as bytes, and are converted one example at a time: MNIST in float64 would take 440 MB.
// They are scaled but not centred, since the products skip their many zeros.

func digitNames() []string { return strings.Split("0123456789", "") }

func pixelFill(pixels []byte, largest float64) func([]float64, int) {
	var scaled [256]float64
	for level := range scaled {
		scaled[level] = float64(level) / largest
	}
	return func(inputs []float64, example int) {
		for at, level := range pixels[example*len(inputs):][:len(inputs)] {
			inputs[at] = scaled[level]
		}
	}
}

func unzipped(name string, read func(io.Reader) error) error {
	file, err := files.Open("data/" + name)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return read(reader)
}

func digits() func(uint64) (*Set, error) {
	const side = 8
	var pixels, classOf []byte
	load := sync.OnceValue(func() error {
		return unzipped("digits.csv.gz", func(r io.Reader) error {
			rows, err := csv.NewReader(r).ReadAll()
			for _, row := range rows {
				for _, cell := range row {
					level, bad := strconv.ParseUint(cell, 10, 8)
					pixels, err = append(pixels, byte(level)), errors.Join(err, bad)
				}
				last := len(pixels) - 1
				pixels, classOf = pixels[:last], append(classOf, pixels[last])
			}
			return err
		})
	})
	return func(seed uint64) (*Set, error) {
		if err := load(); err != nil {
			return nil, err
		}
		train, test := split(classOf, 10, seed)
		fill := pixelFill(pixels, 16)
		return &Set{Inputs: side * side, Side: side, Classes: digitNames(), Train: newPart(train, classOf, fill), Test: newPart(test, classOf, fill)}, nil
	}
}

// mnist keeps the split and the order of its files.
func mnist() func(uint64) (*Set, error) {
	const side = 28
	part := func(prefix string, count int) (Part, error) {
		// IDX files start with a header of 16 bytes for images, and 8 for labels.
		pixels, labels := make([]byte, 16+count*side*side), make([]byte, 8+count)
		into := func(data []byte) func(io.Reader) error {
			return func(r io.Reader) error {
				_, err := io.ReadFull(r, data)
				return err
			}
		}
		err := errors.Join(unzipped(prefix+"-images-idx3-ubyte.gz", into(pixels)), unzipped(prefix+"-labels-idx1-ubyte.gz", into(labels)))
		return Part{Classes: labels[8:], Fill: pixelFill(pixels[16:], 255)}, err
	}
	load := sync.OnceValues(func() (*Set, error) {
		train, trainErr := part("train", 60_000)
		test, testErr := part("t10k", 10_000)
		return &Set{Inputs: side * side, Side: side, Classes: digitNames(), Train: train, Test: test}, errors.Join(trainErr, testErr)
	})
	return func(uint64) (*Set, error) { return load() }
}
