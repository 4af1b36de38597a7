package leaks

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// database defines open(version), and put(value, key), which resolves once the record is committed.
const database = `const open=(version)=>new Promise((done,fail)=>{const r=indexedDB.open('app',version);
		r.onupgradeneeded=()=>r.result.createObjectStore(version?'more':'items');r.onsuccess=()=>done(r.result);r.onerror=fail}),
	write=async(work)=>{const db=await open(),tx=db.transaction('items','readwrite');work(tx.objectStore('items'));db.close();await new Promise(d=>{tx.oncomplete=d})},
	put=(value,key)=>write(store=>store.put(value,key));`

func TestSecretsAreLearnedFromIndexedDB(t *testing.T) {
	t.Parallel()
	a := agenttest.Shared(t)
	for name, script := range map[string]string{
		"named by its key":      `await put(v,'accessToken')`,
		"in an object":          `await put({user:{id:1n,stsTokenManager:{refreshToken:v}},photo:new Uint8Array(99)},1)`,
		"in a map with a cycle": `const m=new Map([['apiKey',v]]);await put(m.set('self',m),['a',1])`,
		"in a JSON string":      `await put(JSON.stringify({auth:{token:v}}),'persist:root')`,
		"among many records":    `await write(store=>{for(let i=0;i<2500;i++)store.put(i==2222?{access_token:v}:{title:'Note '+i},i)})`,
		"before an upgrade":     `await put(v,'token');(await open(2)).close()`,
		"written by a worker":   `await new Promise(d=>{const w=new Worker('/worker.js');w.onmessage=d;w.postMessage(v)})`,
		"another site's frame":  `await new Promise(d=>{onmessage=d;document.body.append(Object.assign(document.createElement('iframe'),{src:'{OTHER}/frame',hidden:true}))})`,
	} {
		site, secret := agenttest.NewSite(t), agenttest.Token()
		prelude := database + `const v=` + computed(secret) + `;`
		site.Handle("/worker.js", agenttest.Reply("text/javascript", database+`onmessage=e=>put(e.data,'token').then(postMessage)`))
		site.Page("/frame", `<script>`+prelude+`put(v,'token').then(()=>parent.postMessage(1,'*'))</script>`)
		openAndWait(a, site.Page("/", greeting(prelude+`(async()=>{`+strings.ReplaceAll(script, "{OTHER}", site.Other)+`;show(v)})().catch(e=>show(e.type||e))`)))
		assert.Equal(t, "Hello [REDACTED] there", a.Text(), name)
		assert.NotContains(t, a.Heard(), secret, name)
	}
}

func TestARecordWrittenWhileItsDatabaseIsMade(t *testing.T) {
	t.Parallel()
	a, site, secret := agenttest.Shared(t), agenttest.NewSite(t), agenttest.Token()
	a.Open(site.Page("/", "No database yet"))
	openAndWait(a, site.Page("/app", greeting(`const v=`+computed(secret)+`,request=indexedDB.open('app');
		request.onupgradeneeded=()=>request.result.createObjectStore('auth').put({accessToken:v},'user');request.onsuccess=()=>show(v)`)))
	assert.Equal(t, "Hello [REDACTED] there", a.Text())
	assert.NotContains(t, a.Heard(), secret)
}

func TestIndexedDBIsFollowedAsItChanges(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	first, second, id := agenttest.Token(), agenttest.Token(), agenttest.Token()
	// The second token is shown at once, while its transaction stays open for a while.
	site.Page("/app", greeting(database+`const id=`+computed(id)+`,first=`+computed(first)+`,second=`+computed(second)+`;
		const renew=()=>write(store=>{show(second+' and '+id);store.put({id,token:second},1);const end=Date.now()+500,spin=()=>{if(Date.now()<end)store.count().onsuccess=spin};spin()})`)+
		`<button onclick="put({id,token:first},1).then(()=>show(first))">Begin</button><button onclick="renew()">Renew</button>`)
	a.Open(site.Page("/", "No database yet"))
	a.Open(site.Other + "/")
	a.Open(site.URL + "/app")
	a.Click("Begin")
	a.Call("browser_wait", `{"text":"Hello"}`)
	a.Call("browser_screenshot_full", `{}`)
	a.Click("Renew")
	a.Call("browser_wait", `{"text":" and "}`)
	assert.Contains(t, a.Text(), "Hello [REDACTED] and "+id+" there")
	assert.NotContains(t, a.Heard(), first)
	assert.NotContains(t, a.Heard(), second)
}
