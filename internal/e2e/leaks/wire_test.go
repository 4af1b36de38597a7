package leaks

import (
	"testing"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// sending is a scene whose script makes requests with the secret v and the harmless k, which its source does not show.
func sending(name string, secret func() string, script string, routes ...string) scene {
	s := scene{name: name, secret: secret, steps: steps(waitFor("Done")), routes: map[string]string{"k": "text/plain {K}"}, html: `<script>
		const v={JS},post=(type,body)=>fetch('api',{method:'POST',headers:{'content-type':type},body});
		(async()=>{const k=await(await fetch('k')).text();await(await ` + script + `).text();document.body.append('Done')})()</script><body>`}
	for i := 0; i < len(routes); i += 2 {
		s.routes[routes[i]] = routes[i+1]
	}
	return s
}

func answering(name string, secret func() string, reply string) scene {
	return sending(name, secret, `fetch('api?'+k)`, "api", reply)
}

func TestOnTheWire(t *testing.T) {
	t.Parallel()
	a := agenttest.Shared(t)
	start := func() { a.Call("browser_network_start_capture", `{"include_response_bodies":true}`) }
	withHeader := func(name, header string) scene {
		s := answering(name, nil, "text/plain ok")
		s.header = header
		return s
	}
	start()
	play(t, a, []scene{
		sending("Basic credentials", plainWords, `fetch('api?'+k,{headers:{authorization:'Basic '+btoa('ada:'+v)}})`),
		sending("CSRF header", nil, `fetch('api',{headers:{'X-XSRF-TOKEN':v,'X-Order':k}})`),
		sending("Referer", nil, `(history.replaceState(null,'','?token='+v),fetch('api?'+k))`),
		sending("address in a parameter", nil, `fetch('api?o='+k+'&next='+encodeURIComponent('/cb?access_token='+v))`),
		sending("token in the path", nil, `fetch('files/'+v+'/'+k,{headers:{authorization:'Bearer '+v}})`),
		sending("short PIN", digits(4), `post('application/json',JSON.stringify({order:k,pin:+v}))`),
		sending("short password", digits(6), `post('application/x-www-form-urlencoded','order='+k+'&passwd='+v)`),
		sending("JSON as plain text", plainWords, `post('text/plain',JSON.stringify({order:k,password:v}))`),
		sending("JSON in a form", plainWords, `post('application/x-www-form-urlencoded',new URLSearchParams({order:k,data:JSON.stringify({password:v})}))`),
		sending("SOAP", plainWords, `post('text/xml','<s:Body><Order>'+k+'</Order><wsse:Password Type="x">'+v+'</wsse:Password></s:Body>')`),
		sending("GraphQL", plainWords, `post('application/json',JSON.stringify({query:'mutation{login(order:"'+k+'",password:"'+v+'"){ok}}'}))`),
		sending("multipart with a file", plainWords, `(f=>{f.set('order',k);f.set('password',v);f.set('f',new Blob(['API_KEY='+v]),'a.env');return fetch('api',{method:'POST',body:f})})(new FormData)`),
		sending("compressed request", nil, `new Response(new Blob(['token='+v]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer().then(b=>fetch('api?'+k,{method:'POST',body:b}))`),
		sending("known only from a later request", nil, `fetch('api?ref='+v+'&o='+k).then(r=>r.text()).then(()=>fetch('me',{headers:{authorization:'Bearer '+v}}))`,
			"api", `application/json {"greeting":"hello {S}","trace":"{B64}"}`),
		sending("known only from storage", nil, `fetch('api?ref='+(localStorage.sessionToken=v)+'&o='+k)`),
		sending("known only from a field", plainWords, `(document.write('<input type=password value="'+v+'">'),post('text/plain',k+' '+v))`),
		sending("token exchange", nil, `post('application/x-www-form-urlencoded','grant_type=authorization_code&code='+v+'&client_id='+k)`),
		sending("SAML", base64Key, `post('application/x-www-form-urlencoded',new URLSearchParams({SAMLResponse:v,order:k}))`),
		sending("serialised form", plainWords, `post('application/json',JSON.stringify([{name:'order',value:k},{name:'password',value:v}]))`),
		sending("card", cardNumber, `post('application/json',JSON.stringify({order:k,number:v}))`),
		sending("socket protocol", nil, `(new WebSocket('ws://'+location.host+'/ws',['access_token',v]),fetch('api?'+k))`),
		answering("escaped key", nil, `application/json {"order":"{K}","p\u0061ssword":"{S}"}`),
		answering("YAML", hexKey, "text/yaml order: {K}\nauth:\n  api_key: {S}\n"),
		answering("list of codes", nil, `application/json {"order":"{K}","recovery_codes":["{S}"]}`),
		answering("JSON in a string", nil, `application/json {"order":"{K}","payload":"{\"client_secret\":\"{S}\"}"}`),
		answering("form reply", nil, `text/plain oauth_token={S}&order={K}`),
		answering("JSONP", nil, `text/javascript cb({order:'{K}',apiKey:'{S}'})`),
		answering("lines of JSON", nil, "application/x-ndjson {\"order\":\"{K}\"}\n{\"token\":\"{S}\"}\n"),
		answering("JSON called binary", nil, `application/octet-stream {"order":"{K}","token":"{S}"}`),
		answering("HTML form", plainWords, `text/html <input value="{S}" type=password><input name=order value="{K}">`),
		answering("SVG", nil, `image/svg+xml <svg><a href="/x?token={S}">{K}</a></svg>`),
		answering("binary", nil, "application/octet-stream \x00\x01\xff\xfe{S}"),
		withHeader("Link header", `Link: </next?o={K}&access_token={S}>; rel="next"`),
		withHeader("cookie that is refused", "Set-Cookie: a={S}; Domain=example.invalid"),
		withHeader("cookie with no name", "Set-Cookie: {S}; Path={PATH}"),
	}, func(a *agenttest.Agent) {
		a.Call("browser_network_get_har", `{"max_bytes":1000000}`)
		a.Call("browser_network_stop_capture", `{}`)
		start()
	})
}
