package judgetest

// words are what a layout may say about its value.
type words struct{ heading, sentence, label string }

var wordings = []struct {
	language string
	kind     kind
	secret   words
}{
	{"en", token, words{"Personal access tokens", "Your token was generated.", "Access token"}},
	{"en", token, words{"API credentials", "Save this somewhere safe, as we cannot show it to you again.", "Client secret"}},
	{"en", token, words{"Your new signing key", "This is the only time that it is displayed.", "Signing key"}},
	{"de", token, words{"Neuer Zugriffsschlüssel", "Kopieren Sie den Wert jetzt. Er wird nicht erneut angezeigt.", "Geheimer Schlüssel"}},
	{"fr", token, words{"Jetons d’accès", "Conservez cette valeur en lieu sûr.", "Clé secrète"}},
	{"es", token, words{"Claves de API", "Cópiala ahora, no se volverá a mostrar.", "Clave secreta"}},
	{"ru", token, words{"Токены доступа", "Сохраните его: он больше не будет показан.", "Секретный ключ"}},
	{"ja", token, words{"アクセストークン", "この値は二度と表示されません。", "シークレットキー"}},
	{"zh", token, words{"访问令牌", "请立即复制，之后将无法再次查看。", "密钥"}},

	{"en", code, words{"Your sign-in code", "Use the code below to finish signing in.", "Verification code"}},
	{"en", code, words{"Backup codes", "Enter this code on your other device to pair it.", "One-time code"}},
	{"de", code, words{"Ihr Bestätigungscode", "Geben Sie diesen Code ein, um sich anzumelden.", "Einmalcode"}},
	{"fr", code, words{"Votre code de vérification", "Saisissez ce code pour vous connecter.", "Code de sécurité"}},
	{"es", code, words{"Tu código de verificación", "Introduce este código para iniciar sesión.", "Código de acceso"}},
	{"ru", code, words{"Код подтверждения", "Введите этот код, чтобы войти.", "Одноразовый код"}},
	{"ja", code, words{"確認コード", "次のコードを入力してログインしてください。", "認証コード"}},
	{"zh", code, words{"您的验证码", "请输入以下验证码完成登录。", "验证码"}},

	{"en", phrase, words{"Secret recovery phrase", "Write these words down in order.", "Seed phrase"}},
	{"de", phrase, words{"Wiederherstellungsphrase", "Bewahren Sie diese Wörter sicher auf.", "Passphrase"}},
	{"zh", phrase, words{"备份助记词", "请妥善保管，切勿告诉他人。", "助记词"}},

	{"en", address, words{"Incoming webhooks", "Anyone with this address can post to the channel.", "Webhook URL"}},
	{"fr", address, words{"Lien d’invitation", "Ne partagez jamais ce lien.", "URL du webhook"}},
}

// twins are the harmless wordings, by language and kind.
var twins = map[string]map[kind]words{
	"en": {
		token:   {"Latest deployment", "The build finished and was published.", "Checksum"},
		code:    {"Your order", "Quote this number if you write to us.", "Booking code"},
		phrase:  {"Spelling list", "Practise these before Friday.", "Tags"},
		address: {"Release notes", "The thread has moved here.", "Permalink"},
	},
	"de": {
		token:  {"Letzte Auslieferung", "Das Paket wurde veröffentlicht.", "Prüfsumme"},
		code:   {"Ihre Bestellung", "Nennen Sie diese Nummer bei Rückfragen.", "Rechnungsnummer"},
		phrase: {"Vokabeln", "Bitte bis Freitag üben.", "Stichwörter"},
	},
	"fr": {
		token:   {"Dernier déploiement", "Le paquet a été publié.", "Empreinte"},
		code:    {"Votre commande", "Rappelez ce numéro dans vos courriers.", "Code promo"},
		address: {"Notes de version", "La discussion se poursuit ici.", "Lien permanent"},
	},
	"es": {
		token: {"Último despliegue", "El paquete se ha publicado.", "Identificador"},
		code:  {"Tu pedido", "Indica este número si nos escribes.", "Código postal"},
	},
	"ru": {
		token: {"Последняя сборка", "Пакет опубликован.", "Контрольная сумма"},
		code:  {"Ваш заказ", "Назовите этот номер в магазине.", "Код ошибки"},
	},
	"ja": {
		token: {"最新のビルド", "パッケージを公開しました。", "チェックサム"},
		code:  {"ご注文", "お問い合わせの際にお伝えください。", "注文番号"},
	},
	"zh": {
		token:  {"最新构建", "软件包已发布。", "校验和"},
		code:   {"您的订单", "联系我们时请提供此号码。", "订单号"},
		phrase: {"单词表", "请在周五前练习。", "标签"},
	},
}
