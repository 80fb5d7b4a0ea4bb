package main

import (
	"fmt"
	"regexp"
	"strconv"

	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/kernels/basis"
)

const mostCandidates = 100

// candidate is a kernel or a basis, as typed.
type candidate struct {
	text    string
	isBasis bool
}

// candidateFlag adds to a list that --kernel and --basis share, so that it keeps their order.
type candidateFlag struct {
	list    *[]candidate
	isBasis bool
}

func (candidateFlag) String() string { return "" }
func (candidateFlag) Type() string   { return "EXPR" }

var wholeRange = regexp.MustCompile(`\b(\d{1,6})\.\.(\d{1,6})\b`)

// Set adds text, or one copy of it for each number of a range such as 0..9.
func (f candidateFlag) Set(text string) (err error) {
	if at := wholeRange.FindStringSubmatchIndex(text); at != nil {
		from, _ := strconv.Atoi(text[at[2]:at[3]]) // the pattern allows only short numbers
		to, _ := strconv.Atoi(text[at[4]:at[5]])
		if from > to {
			return fmt.Errorf("write the range as %d..%d", to, from)
		}
		for n := from; n <= to && err == nil; n++ {
			err = f.Set(text[:at[0]] + strconv.Itoa(n) + text[at[1]:])
		}
		return err
	}
	if len(*f.list) == mostCandidates {
		return fmt.Errorf("the limit is %d candidates: compare them in groups", mostCandidates)
	}
	if f.isBasis {
		_, err = basis.Parse(text)
	} else {
		err = inputs.Check(text)
	}
	*f.list = append(*f.list, candidate{text, f.isBasis})
	return err
}
