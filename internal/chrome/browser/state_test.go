package browser

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheOpenerTakesOverFromAClosedPopup(t *testing.T) {
	var list tabList
	first, other := &Tab{}, &Tab{}
	popup := &Tab{opener: first}
	nested := &Tab{opener: popup}
	first.dialogs.acting, popup.dialogs.acting = true, true
	for _, tab := range []*Tab{first, other, popup, nested} {
		list.add(tab)
	}
	assert.Same(t, nested, list.active)
	list.remove(popup)
	list.remove(nested)
	assert.Same(t, first, list.active)
	list.remove(first)
	assert.Same(t, other, list.active)
	list.remove(other)
	assert.Nil(t, list.active)
}

func TestAReplacementKeepsItsTabsPlace(t *testing.T) {
	var list tabList
	old, other, fresh := &Tab{id: list.nextID(), capture: &Capture{}}, &Tab{id: list.nextID()}, &Tab{id: list.nextID()}
	for _, tab := range []*Tab{old, other, fresh} {
		list.add(tab)
	}
	list.replace(old, fresh)
	assert.Equal(t, []*Tab{fresh, other}, list.open)
	assert.Same(t, fresh, list.byID("t1"))
	assert.Same(t, fresh, list.active)
	assert.Same(t, old.capture, fresh.capture)
}

func TestHowLongALoadIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nav := navState{mainFrame: "main", loads: map[string]load{}}
		nav.expect("main", 1, startTimeout)
		assert.True(t, nav.isLoading(0, true, time.Now()))
		assert.False(t, nav.isLoading(2, true, time.Now()), "it is older than the action")
		time.Sleep(startTimeout)
		assert.False(t, nav.isLoading(0, true, time.Now()), "it never started")

		nav.start("main", 2)
		time.Sleep(time.Minute)
		assert.True(t, nav.isLoading(0, true, time.Now()), "the HTML is still coming")
		assert.False(t, nav.isLoading(0, false, time.Now()))

		nav.start("frame", 3)
		nav.commit("https://a.test/", 4)
		assert.NotContains(t, nav.loads, "frame")
		nav.parsedAt = time.Now()
		time.Sleep(resourceTimeout)
		assert.False(t, nav.isLoading(0, true, time.Now()), "only images are left")
	})
}

func TestAnAnswerHoldsForOneLateDialog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dialogs dialogState
		act := func(answer Answer) {
			dialogs.begin(answer)
			dialogs.end()
		}
		act(Answer{Accept: true})
		assert.False(t, dialogs.take("alert").Accept, "an alert does not use it up")
		act(Answer{Inherit: true})
		assert.True(t, dialogs.take("confirm").Accept)
		assert.False(t, dialogs.take("confirm").Accept)

		act(Answer{Accept: true})
		time.Sleep(lateDialog)
		assert.False(t, dialogs.take("confirm").Accept)
	})
}

func TestAFloodOfOneKindOfEventKeepsTheOthers(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		b.event("A", "Runtime.exceptionThrown", `{"exceptionDetails":{"text":"Oops"}}`)
		for i := range eventsPerKind + 1 {
			b.event("A", "Runtime.consoleAPICalled", `{"args":[{"value":%d}]}`, i)
		}
		found := b.Events("", nil, 3)
		var texts []string
		for _, e := range found.Redacted() {
			texts = append(texts, e.Text)
		}
		assert.Equal(t, []string{"Oops", "199", "200"}, texts)
		assert.True(t, found.More)
		assert.False(t, b.Events("", []Kind{KindError}, 3).More)
	})
}

func TestEndedRequestsAreForgotten(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		b.request("B", "open", "Fetch")
		b.request("A", "ended", "Image")
		b.finish("A", "ended")
		time.Sleep(2 * lateEvents)
		b.navigate("A", siteA)
		assert.Nil(t, b.network.requests.find("ended"))
		assert.NotNil(t, b.network.requests.find("open"))
	})
}
