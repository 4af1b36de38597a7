package names

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

//nolint:misspell // Most of these are not English.
var otpSetupPhrases = []string{
	"otpauth:", "authenticator", "authentication app", "authy", "totp", "2fa", "mfa", "two-factor", "two factor", "2-factor",
	"two-step", "two step", "2-step", "multi-factor", "multifactor", "one-time password", "one time password", "one-time code",
	"zwei-faktor", "zweistufig", "authentifizierungs-app", "einmalpasswort", "deux facteurs", "deux étapes",
	"double authentification", "application d'authentification", "application d’authentification", "authentificateur",
	"dos factores", "dos pasos", "doble factor", "autenticador", "aplicación de autenticación", "dois fatores", "duas etapas",
	"due fattori", "due passaggi", "app di autenticazione", "tweestaps", "tweefactor", "tvåfaktor", "tvåstegs", "tofaktor",
	"totrins", "kaksivaihei", "dwuskładnikow", "dwuetapow", "dvoufázov", "dvoufaktor", "iki faktörlü", "iki adımlı",
	"двухфактор", "двухэтап", "двофактор", "аутентификатор", "二段階認証", "2段階認証", "2 段階認証", "二要素認証", "2要素認証", "多要素認証",
	"認証アプリ", "ワンタイムパスワード", "两步验证", "兩步驟驗證", "双重验证", "雙重驗證", "双因素", "雙因素", "验证器", "驗證器", "2단계 인증", "이중 인증", "인증 앱",
}

// OTPSetupPhrases yields the phrases, in many languages, that speak of two-factor authentication.
func OTPSetupPhrases() iter.Seq[string] { return slices.Values(otpSetupPhrases) }

// MentionsOTPSetup reports whether a page's text shows or asks for the set-up
// of one-time passwords.
func MentionsOTPSetup(text string) bool {
	text = strings.NewReplacer("\u00a0", " ", "\u2011", "-", "\n", " ").Replace(strings.ToLower(text))
	for _, phrase := range otpSetupPhrases {
		for rest := text; ; {
			before, after, found := strings.Cut(rest, phrase)
			if !found {
				break
			}
			// An abbreviation must be a word of its own, not a piece of a hash.
			if len(phrase) > len("authy") || !endsInWord(before) && !endsInWord(after[:min(1, len(after))]) {
				return true
			}
			rest = after
		}
	}
	return false
}

func endsInWord(s string) bool {
	return s != "" && s[len(s)-1] < utf8.RuneSelf && kindOf(rune(s[len(s)-1])) != separator
}
