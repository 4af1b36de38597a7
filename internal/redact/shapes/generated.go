package shapes

import "strings"

// Generated reports whether s looks made by a random generator: hex, base64,
// base32, a UUID or a random mix, whole or in groups, with or without a prefix.
// Words and numbers do not, however they are joined: "covid-19", "saml2-bridge",
// "parseX509Certificate". Nor do URLs, dates and mail addresses.
//
// It compares two ways of writing s down: as words and numbers, and as random
// characters of its alphabet. A value is generated if the second is shorter.
func Generated(s string) bool {
	const minLength, minDigits = 8, 16
	if len(s) < minLength {
		return false
	}
	t := textureOf(s)
	switch {
	case isOrdinary(s, t), isMonotonous(s), t.foreign > 0 && !isSpacedKey(s):
		return false
	case t.lower+t.upper == 0:
		return t.digits >= minDigits && t.symbols == 0 && !strings.ContainsAny(s, ".,:")
	case randomness(s) >= minRandomness:
		return !strings.Contains(s, "xxxxxx") && !strings.Contains(s, "XXXXXX")
	case t.foreign > 0:
		return false
	}
	// Words may stand before or after the random part: "deploy_key_7Hq2...".
	const minRun = 12
	for i := 0; i < len(s) && t.longestRun >= minRun; i++ {
		end := Alnum.End(s, i)
		if end-i >= minRun && end-i < len(s) && randomness(s[i:end]) >= 2*minRandomness && !isMonotonous(s[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// Spelled reports whether s reads as words more than as random characters. Unlike
// Generated it answers for a short value too, and is wrong more often.
func Spelled(s string) bool { return randomness(s) <= min(len(s), minRandomness/2) }

// isMonotonous reports whether s has too few different letters and digits, as a placeholder has.
func isMonotonous(s string) bool {
	var seen [128]bool
	different := 0
	for i := 0; i < len(s) && different < 4; i++ {
		if c := s[i]; isAlnum(c) && !seen[c] {
			seen[c] = true
			different++
		}
	}
	return different < 4
}

// Costs are in half bits.
const (
	minRandomness = 15

	digitCost     = 8
	numberCost    = 4  // to start a number
	joinCost      = 5  // to start a word or a number with no separator before it
	capitalsCost  = 3  // to write a word in capitals
	separatorCost = 2  // - _ . / or a space
	symbolCost    = 20 // any other sign
)

// randomness is how much shorter s is as random characters than as words and numbers.
func randomness(s string) int { return costAsWords(s) - costAsRandom(s) }

func isSeparator(c byte) bool {
	return c == '-' || c == '_' || c == '.' || c == '/' || c == ' ' || c == ':'
}

func costAsWords(s string) (cost int) {
	for i := 0; i < len(s); {
		start, c := i, s[i]
		switch {
		case isDigit(c):
			for isDigit(at(s, i)) {
				i++
			}
			cost += numberCost + digitCost*(i-start)
		case isLetter(c):
			i = wordEnd(s, i)
			if cost += wordCost(s[start:i]); i-start > 1 && isUpper(s[i-1]) {
				cost += capitalsCost
			}
		case isSeparator(c):
			cost += separatorCost
			i++
			continue
		default:
			cost += symbolCost
			i++
			continue
		}
		if isAlnum(at(s, start-1)) {
			cost += joinCost
		}
	}
	return cost
}

// wordEnd returns the end of the word at s[i], in any of the cases of "parseXMLFile".
func wordEnd(s string, i int) int {
	if isUpper(s[i]) && isUpper(at(s, i+1)) {
		for i++; isUpper(at(s, i)) && !isLower(at(s, i+1)); {
			i++
		}
		return i
	}
	for i++; isLower(at(s, i)); {
		i++
	}
	return i
}

func wordCost(word string) (cost int) {
	const edge = 26
	previous := byte(edge)
	for i := range len(word) {
		letter := word[i] | 0x20 - 'a'
		cost += pairCost(previous, letter)
		previous = letter
	}
	cost += pairCost(previous, edge)
	// An abbreviation is spelled freely: "cfg", "xml".
	if len(word) <= 4 {
		return min(cost, 4+10*len(word))
	}
	return cost
}

func pairCost(first, second byte) int {
	if c := letterPairs[first][second]; c > '9' {
		return int(c-'a') + 10
	}
	return int(letterPairs[first][second] - '0')
}

func costAsRandom(s string) int {
	var lower, upper, digits, separators, symbols int
	hex := true
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			digits++
		case isLower(c):
			lower++
			hex = hex && c <= 'f'
		case isUpper(c):
			upper++
			hex = hex && c <= 'F'
		case isSeparator(c):
			separators++
		case c != '=' || strings.Trim(s[i:], "=") != "": // padding is free
			symbols++
		}
	}
	// Each size is in tenths of a half bit.
	size := 94 // letters of one case
	switch mixed := lower > 0 && upper > 0; {
	case symbols*12 > len(s):
		size = 130
	case mixed && digits > 0:
		size = 119
	case mixed:
		size = 114
	case hex:
		size = 80
	case digits > 0:
		size = 102
	}
	perSeparator := 12
	if hasEvenGroups(s) {
		perSeparator = 1
	}
	return (lower+upper+digits+symbols)*size/10 + separators*perSeparator
}

// hasEvenGroups reports whether s is cut into groups of one length, of which
// the last may be shorter, or as a UUID is.
func hasEvenGroups(s string) bool {
	size := Alnum.End(s, 0)
	if size < 2 || size == len(s) || !isSeparator(s[size]) {
		return false
	}
	if len(s) == 36 && size == 8 && s[13] == '-' && s[18] == '-' && s[23] == '-' {
		return true
	}
	for i := range len(s) {
		if i%(size+1) == size && s[i] != s[size] || i%(size+1) != size && !isAlnum(s[i]) {
			return false
		}
	}
	return true
}

// isSpacedKey reports whether a value with spaces, quotes or braces is still
// one key: in even groups, or drawn from all of ASCII, as a salt is.
func isSpacedKey(s string) bool {
	if hasEvenGroups(s) {
		return true
	}
	var seen [128]bool
	signs, spaces := 0, 0
	for i := range len(s) {
		switch c := s[i]; {
		case c < ' ' || c >= 0x7f:
			return false
		case c == ' ':
			spaces++
		case !isAlnum(c) && !seen[c] && !strings.ContainsRune(`"':,.;(){}[]-_/=`, rune(c)):
			seen[c] = true
			signs++
		}
	}
	return len(s) >= 24 && signs >= 3 && spaces*10 <= len(s)
}

// letterPairs holds the cost of each letter after another, in base 36. The
// columns are a to z and the end of a word. It was counted on 45,000 words of
// source comments and of software messages in nine languages.
var letterPairs = [27]string{
	"da99hfbdaeb796gbi697bcdhce5", // a
	"5dgh5igf6ei6hg7gk8bd7kfkcj9", // b
	"6kbi7ji57e9ahi5jkae8akkkfc9", // c
	"6hhc4hgf6eidgd6gkabg9hgkee4", // d
	"be98cdbfbgd9a6gcg579edfcgf5", // e
	"7ihe68ei4hk9gf6gk9cb8kikdj7", // f
	"6ehe5jba8kfbfa7hk8bd7kfkgk4", // g
	"4ikh5kki6khbdd7ikada8kfkek5", // h
	"8b8a8baiiec9a58cga88gbhghc7", // i
	"4fic5gfg7hbffc7fkg9g7ffkhe6", // j
	"4hgh6jfa6kfbgc6ekaa98hckfk6", // k
	"5ffb5fdg5gf7fd7gkib99fjkak7", // l
	"48ig5ihj6kifad77khce9ihkgk7", // m
	"7ga77d6g7fdfhc9hjh86cdikcf5", // n
	"ebaaeebgchc885cai69a9baigf5", // o
	"5jff6ggb8kg8ig69k5b99kjkfk8", // p
	"8ghhdiiibiicihdhfgeg1ihiii7", // q
	"6ecb5fcg6jdebb7fjb99aefkcd6", // r
	"8i9i6gha7jacfg9ahh969hfkce4", // s
	"6jeh5hia5jhdhf7gk8aaaifkcf6", // t
	"8aab8cbh9eb886daj677geeffe7", // u
	"5gfi3ihk5kkfje7jkccgcgkkhk8", // v
	"3hfe5ihb6kgfk97fkabhbkhk9g7", // w
	"8g8f7ehe5jfeehb6igf6digcei5", // x
	"6d9e9fdkaecc9a99kc9abickhg3", // y
	"4eef4ked6gffca8fjgfd9jbk9a7", // z
	"79889aab9d9989a8f878bbbhedk", // the start of a word
}
