package leaks

import (
	"testing"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// echo is a scene in which the page runs a script on the password v, and then forgets it.
func echo(name string, secret func() string, script string) scene {
	return scene{name: name, secret: secret, steps: steps(enter("Password"), click("Go")), html: `<label>Password <input id="p" type="password"></label>
		<button id="go">Go</button><div id="o"></div><script>const utf8=(s)=>String.fromCharCode(...new TextEncoder().encode(s));
		go.onclick=()=>{const v=p.value;p.value='';` + script + `}</script>`}
}

func TestEchoes(t *testing.T) {
	t.Parallel()
	play(t, agenttest.Shared(t), []scene{
		echo("a span for each character", nil, `o.innerHTML=[...v].map(c=>'<span>'+c+'</span>').join('')`),
		echo("a block for each half", nil, `o.innerHTML='<div>'+v.slice(0,12)+'</div><div>'+v.slice(12)+'</div>'`),
		echo("across a shadow root", nil, `o.append(v.slice(0,12),document.createElement('span'));o.lastChild.attachShadow({mode:'closed'}).append(v.slice(12))`),
		echo("hidden and split", nil, `o.hidden=true;o.innerHTML='<b>'+v.slice(0,12)+'</b><i>'+v.slice(12)+'</i>'`),
		echo("in groups", nil, `o.textContent=v.replace(/..../g,'$&\u00a0')`),
		echo("in capitals", plainWords, `o.textContent=v.toUpperCase()`),
		echo("URL-encoded in a link", withSigns, `o.innerHTML='<a>More</a>';o.firstChild.href='help?'+new URLSearchParams({q:v})`),
		echo("as JSON in base64", withSigns, `o.textContent=btoa(utf8(JSON.stringify({tried:v})))`),
		echo("in hex", plainWords, `o.textContent=[...v].map(c=>c.charCodeAt(0).toString(16)).join('')`),
		echo("generated content", plainWords, `o.innerHTML='<style>#o::after{content:"Tried '+v+'"}</style>'`),
		echo("attributes", plainWords, `o.innerHTML='<img><button></button><input>';for(const e of o.children)for(const a of['alt','title','aria-label','placeholder','data-value','class'])e.setAttribute(a,v)`),
		echo("options", plainWords, `o.innerHTML='<select><option>'+v+'</select><input list=l><datalist id=l><option value="'+v+'"></datalist>'`),
		echo("SVG text", plainWords, `o.innerHTML='<svg><title>'+v+'</title><text y=20>'+v+'</text></svg>'`),
		echo("another field", plainWords, `o.innerHTML='<textarea>Tried '+v+'</textarea>'`),
		echo("title and address", plainWords, `document.title='Wrong: '+v;history.pushState(null,'','?tried='+encodeURIComponent(v))`),
		echo("alert", plainWords, `alert('Wrong: '+v)`),
		echo("prompt", plainWords, `prompt('Again?',v)`),
		echo("console object", plainWords, `console.log('sent',{form:{tried:v},tried:v,list:[v]},[v],new Map([['a',v]]))`),
		echo("long console value", nil, `console.log({note:'x'.repeat(38)+v+'y'.repeat(200)})`),
		echo("thrown error", plainWords, `throw new Error('no user with '+v)`),
		echo("rejected promise", plainWords, `Promise.reject({tried:v})`),
		echo("the start of it in a parser's error", nil, `JSON.parse(v)`),
		echo("a download's name", nil, `Object.assign(document.createElement('a'),{href:'data:,x',download:v+'.txt'}).click()`),
		echo("a failed request", nil, `fetch('/missing/'+v,{redirect:'error'})`),
		echo("where a long name is cut", nil, `for(const n of[70,90,190,390,490,990])o.append(Object.assign(document.createElement('button'),{textContent:'word '.repeat(n/5-1)+v}));alert('word '.repeat(197)+v)`),
		echo("with soft breaks", nil, `o.innerHTML=v.replace(/....../g,'$&<wbr>&shy;&#8203;')`),
		echo("in groups with dashes", nil, `o.textContent=v.replace(/....(?!$)/g,'$&-')`),
		echo("with a match marked", plainWords, `o.innerHTML='Tried '+v.replace(/ \w+/,'<mark>$&</mark>')`),
		echo("a popup's title", plainWords, `window.open('').document.title=v`),
	}, readPage)
}

func TestPlacesAndShapes(t *testing.T) {
	t.Parallel()
	play(t, agenttest.Shared(t), []scene{
		{name: "image and frame addresses", html: `<img alt="x" src="a.png?X-Amz-Signature={S}&v={K}" srcset="b.png?token={S} 2x"><iframe src="f?access_token={S}"></iframe>`},
		{name: "userinfo in a link", html: `<a href="https://ada:{S}@example.invalid/{K}">Repo</a>`},
		{name: "otpauth link", html: `<a href="otpauth://totp/Shop:ada?secret={S}&issuer={K}">Add</a>`, secret: base32Key},
		{name: "otpauth in a picture's address", html: `<img alt="QR" src="qr?data=otpauth%3A%2F%2Ftotp%2FShop%3Fsecret%3D{S}%26issuer%3DShop">`, secret: base32Key},
		{name: "form action", html: `<form action="save;jsessionid={S}?order={K}"><button formaction="x?api_key={S}">Save</button></form>`},
		{name: "meta and data attributes", html: `<meta name="csrf-token" content="{S}"><div data-api-key="{S}" data-props='{"user":{"token":"{S}"}}' data-order="{K}">x</div>`},
		{name: "handler and comment", html: `<!-- password: {S} --><button onclick="go({apiKey:'{S}'})">Go</button>`},
		{name: "inline state", html: `<script type="application/ld+json">{"name":"{K}","accessToken":"{S}"}</script>`},
		{name: "refresh", html: `<meta http-equiv="refresh" content="900;url=in?o={K}&token={S}">`},
		{name: "style", html: `<p style="background:url(a.png?o={K}&amp;token={S})">x</p>`},
		{name: "JWT", html: `<p id="o"></p><script>const b=o=>btoa(JSON.stringify(o)).replace(/=/g,'');o.textContent=b({alg:'HS256'})+'.'+b({sub:'ada'})+'.'+{JS}</script>`},
		{name: "connection string", html: `<code>postgres://app:{S}@db.invalid/{K}</code>`},
		{name: "highlighted env file", html: "<pre><span>ORDER</span>=<span>{K}</span>\n<span>DB_PASSWORD</span><span>=</span><span>{S}</span></pre>"},
		{name: "env file in a textarea", html: "<textarea>ORDER={K}\nSMTP_PASSWORD={S}</textarea>"},
		{name: "curl command", html: `<pre>curl -H "Authorization: Bearer <b>{S}</b>" https://example.invalid/{K}</pre>`},
		{name: "curl with a user", html: `<pre>curl -u ada:{S} https://example.invalid/{K}</pre>`},
		{name: "private key in lines", html: "<div>-----BEGIN " + "PRIVATE KEY-----<br>{S}{S}<br>{S}<br>-----END " + "PRIVATE KEY-----</div>"},
		{name: "vendor token over two nodes", html: `<code><b>gh` + `p_</b>{S}Ab3dEf6hIj9k</code>`},
		{name: "card number in spans", html: `<p id="o" style="display:flex;gap:9px"></p><script>o.innerHTML={JS}.replace(/..../g,'<span>$&</span>')</script>`, secret: cardNumber},
		{name: "JSON document", html: `<a href="doc">Open</a>`, steps: steps(click("Open")),
			routes: map[string]string{"doc": `application/json {"order":"{K}","password":"{S}"}`}},
		{name: "XML document", html: `<a href="doc">Open</a>`, steps: steps(click("Open")),
			routes: map[string]string{"doc": `application/xml <user><order>{K}</order><pin>{S}</pin></user>`}, secret: digits(6)},
		{name: "text document", html: `<a href="doc">Open</a>`, steps: steps(click("Open")), routes: map[string]string{"doc": "text/plain order: {K}\napi_key: {S}\n"}},
		{name: "dialog with a label", html: `<button onclick="prompt('Copy your API key:',{JS});alert('Your new password is '+{JS})">Go</button>`, steps: steps(click("Go"))},
		{name: "console label", html: `<script>console.log('token',{JS});console.log('order','{K}')</script>`},
		{name: "console format", html: `<script>console.log('%cauth%c password=%s for %s','color:red','',{JS},'{K}')</script>`},
		{name: "console keys", html: `<script>console.log({order:'{K}',password:{JS}})</script>`, secret: plainWords},
		{name: "console table", html: `<script>console.table([{order:'{K}',apiKey:{JS}}])</script>`},
	}, readPage)
}
