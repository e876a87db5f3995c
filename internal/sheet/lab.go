package sheet

import "time"

// A Player is the position of a viewer in a run, and her buttons.
type Player struct {
	Position, Length int // in epochs
	Status           string
	Buttons          []Button
	Finished         bool

	Tick  string // the action to send by itself after Delay, if any
	Delay time.Duration
}

// Scores is a row of headline numbers.
type Scores struct {
	Scores  []Score
	Caption string
}

// A Score is one headline number. Its Text is empty until it is known.
type Score struct {
	Label, Name string
	Value       float64
	Text        string
}

// A Gallery is a row of small pictures.
type Gallery struct {
	Title, Caption string
	Pictures       []Picture
}

// A Picture is a square image, row by row. Its levels go from 0 to 127, or from −127 if it is signed.
type Picture struct {
	Side   int
	Levels []int8
	Signed bool
	Label  string
}

// A Table is numbers under named columns and beside named rows.
type Table struct {
	Title, Caption string
	Name           string // its data-name
	Columns        []string
	Rows           []Row
}

// A Row is a row of a table. Its picture, if any, also stands beside the next row.
type Row struct {
	Picture *Picture
	Label   Text
	Cells   []Cell
}

func (Player) panel()  {}
func (Scores) panel()  {}
func (Gallery) panel() {}
func (Table) panel()   {}

// An Upload is the page where a reader sends a file, and sees what was understood of it.
type Upload struct {
	Fault string // why there is no file to show

	ID      string
	Format  string
	Columns []UploadColumn

	Outcome   []string // what training would use
	Obstacle  string   // why it cannot start
	TrainHref string
}

// An UploadColumn is a column of an uploaded file, and the reader's choice for it.
type UploadColumn struct {
	Name, Values, Remark  string
	Faulty                bool
	CanLabel, IsLabel     bool
	CanFeature, IsFeature bool
}
