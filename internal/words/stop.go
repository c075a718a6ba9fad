package words

import "strings"

// IsFiller reports whether a word in lower case is part of the grammar of an English sentence, and says nothing of its topic.
func IsFiller(word string) bool { return fillers[word] }

// IsVague reports whether a word in lower case is one that people put in any question or request about code, whatever its topic.
func IsVague(word string) bool { return vague[word] }

// IsKeyword reports whether a word in lower case is so common in code that it says nothing of what the code is for.
func IsKeyword(word string) bool { return keywords[word] }

var fillers = setOf(`a about an and any are as at be been being but by can could did do does for from had has have how i if in
	into is it its me my of on or our should so some such than that the their them then there these they this those to
	was we were what when where whether which while who why will with would you your`)

var vague = setOf(`add added adding adds all allow allows also avoid between code defined defines don done during
	each ensure fix fixed fixes handled handles handling implementation implementations implemented implementing implements improve
	like logic make makes managed manages more new no not only other out over performed performs provided provides remove removed
	s support supported supports t up update use used uses using via without work working works`)

var keywords = setOf(`abstract assert async auto await bool boolean break byte case catch char class const continue crate def
	default defer define double elif else end endif enum err export extends extern false final float fmt fun func function
	goto ifdef ifndef impl implements import include inline int interface len let long make mut namespace new nil none not
	null nullptr override package param private protected pub public range return returns self short sizeof static std str
	string struct super switch throw throws true try type typedef typename uint undefined unsigned use using val var void`)

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
