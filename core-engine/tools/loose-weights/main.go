// Prints the table behind the unicode_loose_* vindexes, by asking golang.org/x/text for sort keys:
//
//	go run . | gzip -9n > ../../src/main/resources/org/shardscope/engine/catalog/vindex/loose-weights.txt.gz
//
// With the argument "keys" it prints the key of each line of standard input instead, to check the table against.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

var (
	collator = collate.New(language.English, collate.Loose)
	buffer   collate.Buffer
	out      = bufio.NewWriter(os.Stdout)
)

func key(text string) []byte {
	buffer.Reset()
	return bytes.Clone(collator.KeyFromString(&buffer, text))
}

// offset is what is added to a code point to give its only weight, or 0 if its weights follow no such rule.
func offset(r rune) rune {
	if k := key(string(r)); len(k) == 3 && k[0] >= 0x80 && class(r) == 0 {
		if added := (rune(k[0]&0x7f)<<16 | rune(k[1])<<8 | rune(k[2])) - r; added%0x10000 == 0 {
			return added
		}
	}
	return 0
}

func class(r rune) uint8 { return norm.NFD.PropertiesString(string(r)).CCC() }

func entry(text string) {
	for i, r := range text {
		if i > 0 {
			fmt.Fprint(out, " ")
		}
		fmt.Fprintf(out, "%x", r)
	}
	first, _ := utf8.DecodeRuneInString(text)
	fmt.Fprintf(out, ";%x;%d\n", key(text), class(first))
}

// extend prints each contraction that is text and one more code point, and the longer ones that begin with those.
func extend(text string, followers []rune) {
	alone := key(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	for _, r := range followers {
		reordered := class(r) != 0 && class(r) < class(last)
		longer := text + string(r)
		// These two Tibetan pairs weigh as their parts do, but begin contractions of three.
		begins := longer == "\u0fb2\u0f71" || longer == "\u0fb3\u0f71"
		if begins || !reordered && !bytes.Equal(key(longer), append(bytes.Clone(alone), key(string(r))...)) {
			entry(longer)
			if utf8.RuneCountInString(longer) < 3 {
				extend(longer, followers)
			}
		}
	}
}

// followers are the code points that may join r in a contraction: common marks, and those of its own block.
func followers(r rune) []rune {
	all := []rune{0xb7, 0x387}
	for next := rune(0x300); next < 0x370; next++ {
		all = append(all, next)
	}
	for next := r &^ 0xff; next <= r|0xff && r >= 0x400; next++ {
		all = append(all, next)
	}
	return all
}

func main() {
	defer out.Flush()
	if len(os.Args) > 1 {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Fprintf(out, "%x\n", key(lines.Text()))
		}
		return
	}
	fmt.Fprintln(out, "# Version 1. From golang.org/x/text (BSD-3-Clause), whose table is that of CLDR 23 (Unicode licence).")
	fmt.Fprintln(out, "# code points;weights;combining class of the first one, or: first-last;what is added to each")
	for r := rune(0); r <= unicode.MaxRune; r++ {
		hangul := r >= 0xac00 && r <= 0xd7a3
		if !utf8.ValidRune(r) || hangul {
			continue
		}
		added := offset(r)
		if added == 0 {
			entry(string(r))
			extend(string(r), followers(r))
		} else if added != 0x50000 {
			first := r
			for offset(r+1) == added {
				r++
			}
			fmt.Fprintf(out, "%x-%x;%x\n", first, r, added)
		}
	}
}
