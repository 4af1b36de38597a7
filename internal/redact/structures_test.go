package redact

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// structures are texts whose layout marks a value as a secret, by kind.
var structures = map[string][]string{
	"delimited table": {
		"name,url,username,password\n<K>,https://x.example,ada,<S>\n",
		"\ufeffName;Password;Note\r\n<K>;«hunter»;a,b\r\nshop;«quiet walnut»;\r\n",
		"sep=;\r\nBenutzer;Passwort\r\n<K>;«geheim»\r\n",
		"id\tAPI Key\towner\n<K>\t<S>\tada\n",
		"user,password\r<K>,«hunter»\rbob,<S>\r",
		"\"Title\",\"Notes\",\"Password\"\n\"<K>\",\"two\nlines, \"\"quoted\"\"\",\"«a\"\"b,c»\"\n\"b\",\"\",\"<S>\"\n",
		"Export of 3 May,,\n,,\nUser name,Access key ID,Secret access key\nada,<K>,<S>\n,,\nbob,b,<S>",
		"password,user\n<S>,<K>\n\n«hunter»,bob\n",
		"user,password,note,tags\n<K>,«hunter»,a,b\nbob,<S>\n",
		"card,pin\n<K>,=\"«0042»\"\n",
		",login_username,login_password,login_totp\n0,<K>,«hunter»,<S>\n",
		"name, token\n<K>, <S>\n",
		"setting,value\nsmtp_host,<K>\nsmtp_password,«hunter»\n",
		"Project,<K>\nClient secret,<S>\n",
		"名前,パスワード\n<K>,«hunter»\n",
		"id,key,created\n<K>,<S>,2031-01-01\n",
		"| User | Password |\n|---|---|\n| <K> | `«hunter»` |\n",
		"+----+--------+\n| id | token  |\n+----+--------+\n| <K> | <S> |\n+----+--------+\n",
		" id | api_key\n----+--------\n <K> | <S>\n(1 row)\n",
		"NAME      TOKEN      AGE\n<K>   <S>   3d\n",
		"Key         Value\n---         -----\nteam        <K>\npassword    «hunter»\n",
	},
	"columns and rows": {
		`{"columns":["id","api_key"],"rows":[["<K>","<S>"]]}`,
		`{"rows":[[1,"<K>","«hunter»"],[2,"b]",null]],"truncated":false,"columns":["id","user","password"]}`,
		`{"data":{"rows":[["<K>","<S>"]],"cols":[{"name":"ID","base_type":"text"},{"name":"TOKEN","base_type":"text"}]}}`,
		`{"range":"A1:B3","values":[["User","Password"],["<K>","«hunter»"],["bob"]]}`,
		`[["password","user"],["«hunter»","<K>"]]`,
		`{"schema":{"fields":[{"name":"id"},{"name":"secret"}]},"rows":[{"f":[{"v":"<K>"},{"v":"<S>"}]}]}`,
		`{"schema":{"fields":[{"name":"id"},{"name":"secret"}]},"data":{"values":[["<K>","<K>"],["<S>","<S>"]]}}`,
		`{"Rows":[{"Data":[{"VarCharValue":"id"},{"VarCharValue":"password"}]},{"Data":[{"VarCharValue":"<K>"},{"VarCharValue":"«hunter»"}]}]}`,
		`{"columns":["option_name","option_value"],"data":[["blog","<K>"],["mail_password","«hunter»"]]}`,
		`[{"columns":["token"],"values":[["<S>"]]},{"columns":["id"],"values":[["<K>"]]}]`,
		`{'columns': ['id', 'password'], 'index': [0], 'data': [['<K>', '«hunter»']]}`,
		`{"headers":["id","api_key"],"row":["<K>","<S>"]}`,
	},
	"name and value": {
		`{"name":"DB_PASSWORD","owner":{"id":"<K>"},"value":"«hunter»"}`,
		`{"value":"<S>","note":"` + strings.Repeat("long ", 90) + `","key":"API_TOKEN","id":"<K>"}`,
		`[{"setting_name":"smtp_password","setting_value":"«hunter»"},{"setting_name":"team","setting_value":"<K>"}]`,
		`{"ParameterKey":"DbPassword","ParameterValue":"«hunter»"}`,
		`{"field":"password","old":"«first»","new":"«second»","by":"<K>"}`,
		`{"property":"apiKey","oldValue":"<S>","newValue":"<S>"}`,
		`{"key":"db.password","value":{"stringValue":"«hunter»"}}`,
		`{"k":"token","v":"<S>"}`,
		`[["user","<K>"],["password","«hunter»"]]`,
		`["Host","<K>","X-Api-Key","<S>"]`,
		"env:\n- name: TEAM\n  value: <K>\n- name: DB_PASSWORD\n  value: «hunter»\n- value: \"«two words»\"\n  name: ADMIN_PASSWORD\n",
		`<property><name>db.password</name><description>Login</description><value>«hunter»</value></property>`,
		`<setting name="Password" serializeAs="String"><value>«hunter»</value></setting>`,
		`<Tag><Key>api_token</Key><Value><S></Value></Tag>`,
	},
	"JSON Patch": {
		`[{"op":"replace","path":"/password","value":"«hunter»"},{"op":"replace","path":"/order","value":"<K>"}]`,
		`[{"value":"<S>","op":"add","path":"/auth/api_keys/-"},{"op":"add","path":"/token/name","value":"<K>"}]`,
		`[{"op":"replace","path":"/users/0/credentials/0/value","value":"<S>"}]`,
		`[{"op":"add","path":"/secrets","value":{"db":"<S>"}}]`,
		`[{"op":"add","path":"/secrets/stripe","value":"<S>"}]`,
		"- op: replace\n  path: /spec/password\n  value: «hunter»\n",
	},
	"Kubernetes Secret": {
		`{"kind":"Secret","metadata":{"name":"<K>"},"data":{"db":"«aHVudGVy»"}}`,
		`{"apiVersion":"v1","stringData":{"db":"<S>"},"kind":"Secret"}`,
		`{"kind":"SecretList","items":[{"metadata":{"name":"<K>"},"data":{"a":"«YQ==»"}}]}`,
		`{"items":[{"kind":"ConfigMap","data":{"a":"<K>"}},{"data":{"a":"«YWJj»"},"metadata":{},"type":"Opaque"}]}`,
		"apiVersion: v1\ndata:\n  db: «aHVudGVy»\n  other: \"«YQ==»\" # note\nkind: Secret\nmetadata:\n  name: <K>\n",
		"kind: ConfigMap\r\ndata:\r\n  a: <K>\r\n---\r\nkind: Secret\r\nstringData:\r\n  conf: |\r\n    «one: 1\r\n    two»\r\n  b: <S>\r\n",
		"items:\n- data:\n    a: «YWJj»\n  kind: Secret\n- data:\n    a: <K>\n  kind: ConfigMap\n",
		"kind: Secret\ndata: {a: «YWJj»}\n",
		"apiVersion: v1\nkind: Secret\ndata:\n  a: «YWJj»\n\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: <K>\n",
	},
	"JWK": {
		`{"kty":"EC","crv":"P-256","kid":"<K>","x":"<K>","y":"<K>","d":"<S>"}`,
		`{"keys":[{"p":"<S>","q":"<S>","dp":"<S>","dq":"<S>","qi":"<S>","d":"<S>","n":"<K>","e":"AQAB","key_ops":["sign"],"kty":"RSA"}]}`,
		`{"kty":"oct","k":"<S>","kid":"<K>"}`,
		`importKey("jwk", {kty: 'OKP', x: '<K>', d: '<S>'})`,
		"jwk:\n  kty: EC\n  x: <K>\n  d: <S>\n",
	},
	"command": {
		`docker login -u ada -p <S> <K>`,
		`$ sudo /usr/bin/mysql -u root -p«hunter» <K>`,
		"helm registry login <K> \\\n  -u ada \\\n  -p '«two words»'",
		`sshpass -p «hunter» ssh -p 2222 <K>`,
		`redis-cli -h <K> -a «hunter» ping`,
		`sqlcmd -S <K> -U sa -P "«hunter»"`,
		`ldapsearch -D cn=<K> -w «hunter»`,
		`curl -s -u "ada:«two words»" https://x.example/<K>`,
		`curl --user=ada:«hunter» -b 'visit=<S>' https://x.example`,
		`curl -u <S>: https://x.example`,
		`smbclient //h/<K> -U ada%«hunter»`,
		`deploy --user ada --password «hunter» --team <K>`,
		`keytool -list -storepass «changeit» -alias <K>`,
		`Connect-Shop -Name <K> -Password '«hunter»'`,
		`ConvertTo-SecureString "«hunter»" -AsPlainText -Force`,
		`shopctl login -u <K> -p «hunter»`,
		`backup -u <K> -p <S>`,
		`echo <S> | docker login <K> --password-stdin`,
		`kubectl create secret generic <K> --from-literal=db=«hunter» --from-literal a='«b c»'`,
		`gh secret set DEPLOY --body <S>`,
		`htpasswd -bc users <K> «hunter»`,
		`openssl rsa -in <K> -passin pass:«hunter»`,
		`aws configure set aws_secret_access_key <S>`,
		`docker exec db sh -c "mysqldump -uroot -p«hunter» <K>"`,
		`{"args":["--user","<K>","--password","«hunter»"]}`,
		`["redis-cli","-a","«hunter»"]`,
		"args:\n  - --team\n  - <K>\n  - --token\n  - <S>\n",
		`docker run -e MYSQL_ROOT_PASSWORD=«hunter» -p 3306:3306 <K>`,
		`java -Ddb.password=«hunter» -jar <K>`,
	},
	"config file": {
		"[client]\nuser = <K>\npassword = «hunter»\n",
		"[db]\r\npassword = «hunter» ; old\r\nhost = <K>\r\n",
		"db:\n  user: <K>\n  password: «hunter»\n",
		"db:\n  user: <K>\n  password: «quiet walnut bicycle» # note\n",
		"db:\n  user: <K>\n  password: >-\n    «hunter»\n",
		"api_keys:\n  - <S>\nteams:\n  - <K>\n",
		"secrets:\n  stripe: <S>\nteam: <K>\n",
		"db.user = <K>\ndb.password = «hunter»\n",
		"DB_PASSWORD=«a b&c;d(e»\nTEAM=<K>\n",
		"DB_PASS=«#hunter,»\nTEAM=<K>\n",
		"# DB_PASSWORD=«hunter»\n",
		"[db]\npassword = '''«hunter»'''\nteam = '<K>'\n",
		"password: '«it''s»'\n",
		"machine <K> login ada password «hunter»\n",
		"machine x.example\n  login <K>\n  password «hunter»\n",
		"port 6379\nrequirepass «hunter»\n",
		"db.example:5432:<K>:ada:«hunter»\n",
		"FROM debian\nENV DB_PASSWORD «hunter»\nENV TEAM <K>\n",
		`SetEnv API_TOKEN "<S>"`,
		`proxy_set_header X-Api-Key <S>;`,
		`define( 'DB_PASSWORD', '«hunter»' ); define('DB_NAME', '<K>');`,
		`define('LOGGED_IN_KEY',    '«q!7f]Z~ a91c|V;%Lk2^xP0<mB8&dT4+»');`,
		`$wgDBpassword = "«hunter»"; $cfg['Servers'][$i]['password'] = '«hunter»';`,
		`props.setProperty("password", "«hunter»");`,
		`CREATE USER ada IDENTIFIED BY '«hunter»'; ALTER ROLE bob WITH PASSWORD '«it''s»';`,
		`INSERT INTO users (name, password) VALUES ('<K>', '«hunter»'), ('bob', '<S>');`,
		`Driver={SQL Server};Uid=<K>;Pwd=«{a;b}»;`,
		`Server=<K>;Password=«two words»;Pooling=true`,
		`AccountName=<K>;AccountKey=«Hk7Tma4Rfe8Lnh3+Bat6Gkr7/Qw==»;EndpointSuffix=x.example`,
		`jdbc:oracle:thin:ada/«hunter»@db:1521/<K>`,
		"//registry.example/:_authToken=<S>\n",
		"[Interface]\nPrivateKey = «yAnz5TF+lXXJte14tji3zlMNq+hd2rYUIgJBgB3fBmk=»\n",
		"users:\n- name: <K>\n  user:\n    client-key-data: <S>\n",
		"variable \"db_password\" {\n  type = string\n  default = \"«hunter»\"\n}\n",
	},
}

// harmlessStructures look like the structures above, and hold no secret.
var harmlessStructures = []string{
	// Tables
	"id,name,token_type,password_hint\n<K>,ada,bearer,pet\n",
	"key,en,de\nuser,User,Benutzer\npassword,Password,Passwort\nsave,Save,Speichern\n",
	"token,pos,lemma\ncovid-19,NOUN,covid-19\nspreads,VERB,spread\n",
	"token,price,volume\nETH,3021.55,120000000\nusd-coin,1.00,5\n",
	"Send your name, password, and address\nto us, by mail, if you can\n",
	"connect(\n    user, password,\n    host, port,\n)\n",
	"| Name | Type | Description |\n|---|---|---|\n| password | string | The user's password |\n| limit | int | Page size |\n",
	"| Option | Default |\n|---|---|\n| `password` | none |\n| `token` | `process.env.TOKEN` |\n",
	"| Token | Meaning |\n|---|---|\n| YYYY | Year |\n| `color-primary-500` | Blue |\n",
	"user,password\n<K>,********\nbob,\n",
	"key,summary\nSHOP-1234,Fix it\n",
	`{"required":["password","username"],"examples":[["a","b"]]}`,
	`{"columns":["id","token_count"],"rows":[["<K>","12345678"]]}`,
	`{"fields":[{"name":"user"},{"name":"password"}],"layout":[["user","password"]]}`,
	`{"order":[["token","asc"],["password","desc"]]}`,
	// Pairs, patches, Secrets and keys
	`{"name":"password","type":"string","description":"<K>","in":"query"}`,
	`{"path":"/oauth/token","method":"POST","id":"<K>"}`,
	`{"field":"password","message":"is too short","code":"too_short"}`,
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: postgres-14\n      key: password\n",
	"volumes:\n- name: a\n  secret:\n    secretName: shop-tls-2031\nsecrets:\n  - db_password\n",
	"kind: Secret\nstringData:\n  a: {{ .Values.a | quote }}\n  b: <your value>\n  c: ${C}\n",
	`{"kty":"RSA","n":"<K>","e":"AQAB","kid":"<K>"} {"d":"<K>","k":"<K>"}`,
	// Commands
	`mkdir -p <K> && docker run -u root -p 8080:80 shop && ssh -p 2222 ada@h && psql -U ada -p 5432`,
	`mysql -u root -p shop`,
	`docker login -u $USER -p $PASSWORD; docker login -u ada -p <password>; docker login -u USER -p PASSWORD`,
	"Use --password to set it, or the --token option.\n  -p, --password string   Password\n      --token TOKEN\n",
	`tool --password-file /run/pw --token-name <K> --no-password shop --secret id=npm,src=.npmrc`,
	`docker run -u 1000:1000 shop; rsync -u host:/srv/a .`,
	// Config files and source code
	"user = name\npassword = getpass()\ntoken = tok\n",
	"class Login:\n    user: str\n    password: str\n",
	"Args:\n    user: who signs in\n    password: the password to check\n",
	"Enter your password below\nthe password reset link\npassword reset\n",
	`t("password", "Password"); on("token", "refresh"); flag.String("password", "", "help")`,
	`UPDATE users SET password = ? WHERE id = 1; INSERT INTO users (name, password) VALUES (?, ?)`,
	"12:30:45:10:abc\n",
	// Other things that are called tokens
	`[{"token": "covid-19", "pos": "NOUN"}]`,
	`{"tokens":[{"token":"wi-fi6e","start_offset":0,"end_offset":7},{"token":"the","start_offset":8}]}`,
	`{"token":" Hello","logprob":-0.3}`,
	`{'token': 'covid-19', 'score': 0.9}`,
	`{"pad_token": "[PAD]", "eos_token": "<|endoftext|>", "unk_token": "unk", "sep_token":"</s>"}`,
	`{"token":"USDC","amount":"12.5"}`,
	`System.Web, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a`,
	`<assemblyIdentity name="Shop" publicKeyToken="31bf3856ad364e35" />`,
	`const tokenHeader = "X-Demo-Token-V2"`,
	`class A{f(e){this.flush(e.where),this.openToken=null,e.where&&(e.where.line=1,e.where.col=2)}}`,
	`var f=/#(?:.*&)?rpctoken=(\d+)/.exec(e);`,
	`<a href="/api/device-passwords/550e8400-e29b-41d4-a716-446655440000">Details</a>`,
}

// settingsOf returns a template in each of the ways that such text is shown or sent.
func settingsOf(template string) map[string]func(Pass, string) string {
	body := func(contentType string) func(Pass, string) string {
		return func(p Pass, in string) string {
			clean, _ := p.Body(contentType, in)
			return clean
		}
	}
	between := func(before, after string, redact func(Pass, string) string) func(Pass, string) string {
		return func(p Pass, in string) string {
			return strings.TrimSuffix(strings.TrimPrefix(redact(p, before+in+after), before), after)
		}
	}
	settings := map[string]func(Pass, string) string{
		"text":    Pass.Text,
		"file":    body("text/plain"),
		"page":    between("Set-up\n\nCopy this, then go on.\n", "\n\nThat is all.\n", Pass.Text),
		"in JSON": inJSON,
	}
	if !strings.ContainsAny(strings.NewReplacer("<S>", "", "<K>", "").Replace(template), "<>&") {
		settings["in HTML"] = func(p Pass, in string) string {
			return html.UnescapeString(between("<h1>Set-up</h1><pre><code>", "</code></pre>", body("text/html"))(p, in))
		}
	}
	return settings
}

// inJSON redacts a text as a string of a JSON body.
func inJSON(p Pass, in string) string {
	type file struct{ Content string }
	encoded, _ := json.Marshal(file{in})
	clean, _ := p.Body("application/json", string(encoded))
	var out file
	if err := json.Unmarshal([]byte(clean), &out); err != nil {
		return err.Error()
	}
	return out.Content
}

func TestStructures(t *testing.T) {
	p := plainPass(t)
	for kind, templates := range structures {
		for _, template := range templates {
			in, want := planted(template)
			for setting, redact := range settingsOf(template) {
				assert.Equal(t, want, redact(p, in), "%s, %s", kind, setting)
				assert.Equal(t, want, redact(p, want), "%s, %s, a second pass", kind, setting)
			}
		}
	}
}

func TestStructuresTeachTheLearner(t *testing.T) {
	for _, templates := range structures {
		for _, template := range templates {
			in, _ := planted(template)
			e := newEngine(t, Policy{})
			e.Learner(shop).Text(in)
			assert.Equal(t, strings.Contains(template, "<S>"), knows(e, secret), template)
			assert.False(t, knows(e, witness), template)
		}
	}
}

func TestHarmlessStructuresStay(t *testing.T) {
	for _, template := range harmlessStructures {
		in, _ := planted(template)
		e := newEngine(t, Policy{})
		e.Learner(shop).Text(in)
		for setting, redact := range settingsOf(template) {
			assert.Equal(t, in, redact(e.Pass(Options{}), in), setting)
		}
	}
}

func TestAKubernetesSecretIsLearnedDecoded(t *testing.T) {
	e := newEngine(t, Policy{})
	e.Learner(shop).ResponseBody("", `{"kind":"Secret","data":{"a":"`+base64Of(secret)+`","region":"`+base64Of("eu-central-1")+`"}}`)
	require.True(t, knows(e, secret))
	assert.False(t, knows(e, "eu-central-1"))
}

func base64Of(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
