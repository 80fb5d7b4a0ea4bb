package main

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
)

// oddFlags are those that are not their setting's name in lower case, with hyphens.
var oddFlags = map[string]string{"Exposure": "exposure-column", "NoiseSD": "noise-sd-column", "LonLat": "lonlat", "ChooseSolver": "solver auto"}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// flagFor returns a remedy as it is typed.
func flagFor(r gp.Remedy) string {
	flag := "--" + cmp.Or(oddFlags[r.Setting], strings.ToLower(wordStart.ReplaceAllString(r.Setting, "$1-$2")))
	switch {
	case r.Value == "":
		return flag
	case r.Value == "false" && r.Setting == "Marginalize": // a switch takes no word after it
		return flag + "=false"
	}
	return flag + " " + shellWord(r.Value)
}

// meansMore reports whether some shell takes a character for more than itself.
func meansMore(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.,:+/@%-", r)
}

// shellWord quotes text so that a shell passes it on unchanged. What cannot be printed
// is written by its code, which bash, zsh and any shell of POSIX 2024 read.
func shellWord(text string) string {
	switch {
	case !strings.ContainsFunc(text, meansMore):
		return text
	case safetext.Line(text) == text:
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	const hex = "0123456789abcdef"
	coded := []byte("$'")
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			coded = append(coded, '\\', 'x', hex[b>>4], hex[b&15])
		} else {
			coded = append(coded, b)
		}
	}
	return string(coded) + "'"
}

// withFlags returns a message of the library with its remedies written as flags.
func withFlags(message string, remedies []gp.Remedy) string {
	var pairs []string
	for _, r := range remedies {
		pairs = append(pairs, r.String(), flagFor(r))
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// say returns the message of a warning, for the command line.
func say(w gp.Warning) string { return withFlags(w.Message, w.Remedies) }

// explain returns the text of an error, for the command line.
func explain(err error) string { return withFlags(err.Error(), gp.Remedies(err)) }

// respell rewords, in place, every warning in a report that is to be printed as JSON.
func respell(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		respell(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			respell(v.Index(i))
		}
	case kind == reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			respell(entry.Value())
		}
	case kind == reflect.Struct && v.Type() == reflect.TypeFor[gp.Warning]() && v.CanSet():
		w := v.Addr().Interface().(*gp.Warning)
		w.Message = say(*w)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous) {
				respell(v.Field(i))
			}
		}
	}
}
