package names

import (
	"iter"
	"strings"
	"sync"
)

// role is what a term does to the secret term of the same name.
type role uint16

const (
	// about, after a secret term, names a fact about the secret: token_type.
	about role = 1 << iota
	// same, after a secret term, still names the secret: password_confirmation.
	same
	// action, before a secret term, makes a flag or a command of it: show_password.
	action
	// link joins a secret term to its owner: "password for admin", "clé de l'API".
	link
	// message is a word of hints and validation messages: "is required".
	message
	// lookup marks a field that searches or filters.
	lookup
	// postal marks a part of an address.
	postal
	// owner, beside a secret, says whose it is or where it holds: user, region.
	owner
	// plain is a phrase that holds a secret term and is harmless: "primary key".
	plain
)

type term struct {
	class Class
	roles role
}

// The terms are written as lower-case phrases. Spaces, case and accents do not
// count when they are matched, so "api key" is also apiKey, API_KEY and apikey.
//
//nolint:misspell // Many are not English.
var secretTerms = map[Class]string{
	Password: `password, passwd, pwd, pword, psw, pswd, passw, pw, passphrase, passcode, secret answer, security answer,
		answer to your security question, answer to security question,
		mnemonic, seed phrase, recovery phrase, secret phrase, memorable word, maiden name,
		snmp community, snmp server community, community string, read community, write community, ro community, rw community, erlang cookie, bindpw,
		user pass, db pass, admin pass, smtp pass, mail pass, ftp pass, login pass, auth pass, proxy pass, root pass,
		new pass, old pass, current pass, confirm pass, store pass, key pass,
		passwort, kennwort, passworter, mot de passe, mdp, phrase secrete, contrasena, contrasenya, clave de acceso,
		senha, palavra passe, parola d ordine, parola di accesso, wachtwoord, losenord, adgangskode, kodeord, passord,
		salasana, haslo, hasla, heslo, hesla, geslo, lozinka, zaporka, jelszo, parola, sifre, sifreniz, slaptazodis, parool,
		пароль, пароля, парола, лозинка, κωδικός πρόσβασης, συνθηματικό, mật khẩu, kata sandi, รหัสผ่าน, كلمة المرور, סיסמה,
		パスワード, パスフレーズ, パスコード, 合言葉, 密码, 密碼, 口令, 비밀번호, 패스워드, 암호`,
	Code: `pin, pin code, pin number, otp, totp, hotp, otp code, mfa code, 2fa, 2fa code, two factor code, 2 factor code, sms code,
		one time code, one time pin, verification code, verify code, security code, authentication code, authenticator code,
		login code, sign in code, access code, reset code, digit code,
		cvv, cvc, csc, cvn, card code, card verification, card number, card no, card num, cc number, cc num, credit card,
		ssn, social security number, tan code,
		geheimzahl, sicherheitscode, bestatigungscode, verifizierungscode, einmalcode, kartennummer, kreditkartennummer,
		kartenprufnummer, prufnummer, zugangscode, wiederherstellungscode,
		code secret, code confidentiel, code pin, code de securite, code de verification, code d acces, code a usage unique,
		code de recuperation, cryptogramme, numero de carte, numero de la carte,
		codigo de seguridad, codigo de verificacion, codigo de acceso, codigo de recuperacion, numero de tarjeta, numero de la tarjeta,
		codigo de seguranca, codigo de verificacao, codigo de acesso, numero do cartao,
		codice di sicurezza, codice di verifica, codice di accesso, numero della carta, numero carta, numero di carta,
		beveiligingscode, verificatiecode, toegangscode, kaartnummer, sakerhetskod, verifieringskod, engangskod, kortnummer,
		sikkerhedskode, sikkerhetskode, engangskode, vahvistuskoodi, turvakoodi, kortin numero,
		kod weryfikacyjny, kod bezpieczenstwa, numer karty, overovaci kod, cislo karty, dogrulama kodu, guvenlik kodu, kart numarasi,
		пин, код подтверждения, код безопасности, одноразовый код, проверочный код, номер карты, код підтвердження, номер картки,
		暗証番号, 認証コード, 確認コード, セキュリティコード, ワンタイムコード, カード番号, 验证码, 驗證碼, 校验码, 安全码, 安全碼, 动态码, 卡号, 卡號,
		인증번호, 인증코드, 보안코드, 카드번호`,
	Token: `token, secret, credential, credentials, creds, jwt, bearer, csrf, xsrf, wpnonce, antiforgery, sesskey,
		api key, access key, secret key, private key, priv key, auth key, app key, application key, account key, client key,
		consumer key, master key, admin key, signing key, encryption key, decryption key, license key, licence key, product key,
		subscription key, session key, shared key, security key, recovery key, setup key, activation key, service key,
		server key, stream key, deploy key, write key, functions key, developer key, webhook key, hmac key, otp key, totp key,
		psk, otp seed, totp seed, session id, sess id, session cookie, auth cookie, auth code, authorization code,
		backup code, backup codes, recovery code, recovery codes, device code, oob code, code verifier, oauth verifier, client assertion, saml response, saml assertion, saml art,
		amz signature, goog signature, oauth signature, hub signature, shared access signature,
		geheimnis, api schlussel, api schluessel, geheimer schlussel, privater schlussel, zugriffsschlussel, zugangsschlussel,
		lizenzschlussel, geheimschlussel, jeton, cle api, cle d api, cle de l api, cle secrete, cle privee, cle d acces,
		secreto, clave api, clave de api, clave de la api, clave secreta, clave privada, llave privada, llave api,
		segredo, chave api, chave de api, chave da api, chave secreta, chave privada, chave de acesso,
		segreto, chiave api, chiave segreta, chiave privata, chiave di accesso,
		api sleutel, geheime sleutel, toegangssleutel, api nyckel, hemlig nyckel, api nogle, api nokkel, api avain,
		klucz api, klucz prywatny, tajny klucz, api klic, klic api, api kulcs, api anahtari, gizli anahtar,
		токен, секрет, api ключ, ключ api, секретный ключ, закрытый ключ, ключ доступа,
		トークン, シークレット, シークレットキー, api キー, アクセスキー, 秘密鍵, 秘密キー, 令牌, 密钥, 密鑰, 秘钥, 金鑰, 私钥, 私鑰, 權杖,
		토큰, 시크릿, api 키, 비밀 키, 액세스 키, 개인 키, 시크릿 키`,
	Weak: `session, sess, sid, auth, authentication, oauth, sig, sign, signstr, signature, hmac, assertion, pass, clave, pat,
		tokens, secrets, passwords, api keys, access keys, private keys, secret keys, remember me, magic link, oauth state, activation code,
		plaintext, cleartext, raw key, full key, key material, unseal key, unseal keys, recovery keys, keys base64, keys b64`,
	Contextual:    `key, code, state, ticket, nonce`,
	Authorization: `authorization, authorisation`,
	Cookie:        `cookie, cookies`,
	Personal: `email, e mail, email address, phone, phone number, telephone, tel, mobile number, mobile phone, msisdn, iban,
		account number, routing number, street, street address, address line, home address, billing address, shipping address,
		postal code, postcode, zip code, date of birth, birth date, birthday, dob, passport number, tax id, national id,
		first name, last name, given name, family name, middle name, full name, surname, forename, legal name, real name, birth name,
		customer name, contact name, holder name, cardholder name, recipient name, patient name, user name, user login, login name, nickname, fname, lname,
		vorname, nachname, familienname, prenom, nom de famille, apellido, apellidos, sobrenome, cognome, voornaam, achternaam, 氏名, 姓名,
		geburtsdatum, date de naissance, fecha de nacimiento, data de nascimento, data di nascita, geboortedatum, birth year, place of birth, 生年月日,
		street name, house number, postal address, mailing address, delivery address, plz, postleitzahl, code postal, codigo postal, latitude, longitude,
		passport no, passport id, id number, id card number, identity number, national insurance number, nino, personal number, personnummer,
		drivers license, driver license, driving licence, license plate, tax number, steuer id, cpf, dni, bsn, aadhaar, pesel, codice fiscale,
		ip, ip address, forwarded for, remote addr, remote address, telefon, telefono, telefonnummer, strasse, 電話番号, メールアドレス, 邮箱, 手机号, 전화번호`,
}

// Terms yields the terms of a class.
func Terms(class Class) iter.Seq[string] {
	return func(yield func(string) bool) {
		for phrase := range strings.SplitSeq(secretTerms[class], ",") {
			if !yield(strings.TrimSpace(phrase)) {
				return
			}
		}
	}
}

var roleTerms = map[role]string{
	about: `type, types, kind, id, ids, uuid, name, names, label, title, hint, hints, help, description, desc,
		placeholder, message, msg, error, errors, prompt, question, reminder, tooltip, note, notes, length, len, size, count,
		limit, min, max, strength, score, policy, rule, rules, requirements, required, pattern, regex, format, mode, method,
		scheme, algorithm, alg, version, status, enabled, disabled, valid, invalid, verified, visible, visibility, exists,
		url, uri, endpoint, link, path, file, filename, page, route, domain, host, expires, expiry, expiration, expired, exp,
		ttl, timeout, lifetime, duration, age, at, date, time, timestamp, created, updated, changed, used, usage, last,
		prefix, preview, fingerprint, scope, scopes, issuer, provider, owner, param, header name, class, selector, icon, button,
		btn, toggle, manager, less, symbol, address, balance, price, amount, supply, index, ref, arn, settings, consent,
		banner, notice, preferences, santa, holder, brand, reset, recovery, generator, protection, protected, username,
		hinweis, vergessen, andern, zurucksetzen, anzeigen, oublie, oubliee, olvidada, dimenticata, vergeten,
		ヒント, 忘れ, 変更, 名, 提示, 名称, 强度, 힌트, 찾기, 변경, 이름`,
	same: `value, val, values, string, str, text, plain, plaintext, raw, data, field, input, confirm, confirmation, confirmed, again,
		repeat, retype, verify, verification, check, new, old, current, hash, hashed, digest, encrypted, enc, base, b, hex, pem,
		header, code, key, number, no, optional, here, prod, production, live, test, dev,
		bestatigen, bestatigung, wiederholen, wiederholung, eingeben, actuel, actual, atual, attuale, nueva, nova, bevestigen,
		visuel, tekrar, 確認, 確認用, 再入力, を, 入力, 确认, 확인, 입력`,
	action: `has, have, is, was, use, uses, show, hide, toggle, reveal, forgot, forgotten, lost, change, update, manage, about, allow,
		require, requires, need, needs, enable, disable, without, with, no, max, min, num, total, invalid, wrong, incorrect,
		missing, copy, generate, regenerate, create, revoke, delete, remove, rotate, save, remember, how, what, why, design,
		label, placeholder, button, btn, title, hint, tooltip, error,
		name of, type of, nom du, nom de, nombre del, nombre de, nome do, nome da, nome del, indice, pista, dica,
		olvidaste, olvido, esqueceu, esqueci, afficher, mostrar, mostra, cambiar, modifier, забыли, 忘记, 忘記, 修改, 显示`,
	link: `for, of, to, fur, pour, de, du, d, del, do, da, di, della, para, voor, dla, для, от`,
	message: `is, are, was, be, must, should, cannot, can t, not, too, required, invalid, incorrect, wrong, missing, expired, blank,
		please, enter, your, least, characters, match, forgot, optional, changed, updated, short, long, empty, weak,
		ist, muss, erforderlich, ungultig, bitte, zeichen, est, doit, requis, obligatoire, invalide, caracteres, veuillez,
		debe, obligatorio, obligatoria, requerido, requerida, obrigatorio, obrigatoria, deve, obbligatorio, obbligatoria,
		verplicht, wymagane, обязательно, неверный, 必須, ください, 必填, 请输入, 不能, 필수`,
	lookup: `search, filter, find, suche, suchen, durchsuchen, rechercher, buscar, pesquisar, cerca, zoeken, поиск, 検索, 搜索, 搜尋, 검색`,
	postal: `zip, postal, postcode, address, addr, shipping, billing, delivery, area, city`,
	owner:  `user, login, team, org, organization, project, tenant, workspace, account, role, region, environment, order, expires in`,
	plain: `public key, publishable key, site key, primary key, foreign key, sort key, cache key, partition key, row key, object key,
		idempotency key, surrogate key, websocket key, project key, issue key, translation key, message key, routing key,
		pin sha, key pin, key pins, certificate pin, cert pin, spki pin,
		dedupe key, map pin, boarding pass, season pass, day pass, render pass, top secret, non secret, 암호화, 密码学, 密碼學`,
}

// compoundEnds are the secret terms that also count at the end of a longer
// word, as in csrfmiddlewaretoken, PHPSESSID and Benutzerkennwort.
var compoundEnds = [...]string{
	"password", "passwd", "passphrase", "token", "secret", "apikey", "secretkey", "accesskey", "privatekey",
	"sessionid", "sessid", "passwort", "kennwort", "wachtwoord", "losenord", "salasana", "geheimnis",
}

// vocabulary maps each term to its meaning. The first words of a longer phrase
// are in it too, so that a search knows when to stop.
var vocabulary = sync.OnceValue(func() map[string]term {
	terms := make(map[string]term, 1800)
	each := func(list string, edit func(*term)) {
		for phrase := range strings.SplitSeq(list, ",") {
			var w words
			w.split(phrase)
			for n := 1; n <= w.count; n++ {
				key := string(w.span(0, n))
				t := terms[key]
				if n == w.count {
					edit(&t)
				}
				terms[key] = t
			}
		}
	}
	for class, list := range secretTerms {
		each(list, func(t *term) { t.class = class })
	}
	for r, list := range roleTerms {
		each(list, func(t *term) { t.roles |= r })
	}
	return terms
})
