package wowfold_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/alias"
	"github.com/maplewire/maplewire/maple/bus"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowfold"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

var retailProtocols = []string{wowpacket.Retail, wowpacket.Retail1125}

func TestEachRetailPacketGivesItsEventsOnItsCategorysBus(t *testing.T) {
	for _, protocol := range retailProtocols {
		table, tested := wowpacket.Table(protocol), map[*wire.Layout]bool{}
		for subject, rows := range retailRows {
			for _, row := range rows {
				t.Run(protocol+" "+row.name, func(t *testing.T) {
					b := retailBytes(t, protocol, row.words)
					r := table.Decode("", maple.ServerToClient, b)
					require.Equal(t, maple.Full, r.Coverage, r.Err)
					assert.Equal(t, row.name, r.Layout.Name)
					tested[r.Layout] = true
					again, err := table.Encode(r.Packet)
					require.NoError(t, err)
					assert.Equal(t, b, again)
					assert.Equal(t, row.want, eventsOnBus(t, protocol, subject, b))
				})
			}
		}
		for _, l := range table.Layouts() {
			assert.Equal(t, l.Pathway != "" && l.Dir == maple.ServerToClient, tested[l], "%s %s", protocol, l.Name)
			assert.Equal(t, wire.Unverified, l.Status, l.Name)
		}
	}
}

func eventsOnBus(t *testing.T, protocol string, subject maple.Category, b []byte) (events []maple.Event) {
	t.Helper()
	var shared bus.Bus
	options := bus.Options{Categories: []maple.Category{subject}}
	sub := bus.Subscribe(&shared, options, func(d bus.Delivery[maple.Event]) { events = append(events, d.Value) })
	config := maple.Config{Info: maple.Info{Protocol: protocol}, Layer: maple.Decrypted}
	s, err := maple.NewSession(t.Context(), maple.Chain(wow.Stages(), shared.Publish()).Then(nil), config)
	require.NoError(t, err)
	require.NoError(t, s.FeedMessage(maple.Plaintext(maple.ServerToClient, b)))
	sub.Unsubscribe()
	<-sub.Done()
	return events
}

func (g *game) feedRetail(words string) []maple.Event {
	return g.feed(maple.ServerToClient, retailBytes(g.tb, g.Info.Protocol, words))
}

func TestRetailCooldownsGoToThePlayerOrThePet(t *testing.T) {
	g := newGame(t, wowpacket.Retail)
	world, now := wowfold.World(g.Session), time.Now()
	g.feedRetail("4:0x360157 4:2649 %1")
	assert.False(t, world.PetCooldowns.Ready(2649, now), "the pet needs no name")
	assert.True(t, world.Cooldowns.Ready(2649, now))

	g.feedRetail("4:0x4D0005 wolf 1:0 4:0")
	g.feedRetail("4:0x4D0005 hero 1:0 4:1 4:2139 4:24000 ~1")
	assert.Equal(t, []maple.Event{&wowfold.CooldownModified{Caster: retailHero, Spell: 2139, ChangeMS: -4000}},
		g.feedRetail("4:0x360200 4:2139 4:-4000 %00"))
	assert.Equal(t, 20*time.Second, world.Cooldowns[2139].Ends.Sub(world.Cooldowns[2139].Started))
	assert.Equal(t, []maple.Event{&wowfold.CooldownCleared{Caster: retailWolf, Spell: 2649, Pet: true}},
		g.feedRetail("4:0x4D0015 4:1 4:2649 %1"))
	assert.True(t, world.PetCooldowns.Ready(2649, now))
}

func TestLeavingAQueuesGroupReturnsToTheOwnGroup(t *testing.T) {
	g := newGame(t, wowpacket.Retail1125)
	world := wowfold.World(g.Session)
	g.feedRetail(retailPartyUpdate)
	assert.Equal(t, retailHero, world.PlayerGUID)
	g.feedRetail("4:0x36008C 2:0x10 1:1 1:0 4:-1 party 4:7 none 1:0 4:0 4:0 %0000")
	require.NotNil(t, world.Group)
	assert.Equal(t, "Bob", world.NameOf(retailFriend))
	assert.Equal(t, []maple.Event{&wowfold.GroupChanged{}},
		g.feedRetail("4:0x36008C 2:0x10 1:0 1:0 4:-1 party 4:8 none 1:0 4:0 4:0 %0000"))
	assert.Nil(t, world.Group)
}

func TestARemovedRetailAuraIsNamed(t *testing.T) {
	g := newGame(t, wowpacket.Retail)
	g.feedRetail(retailAuraRows[0].words)
	assert.Equal(t, []maple.Event{&wowfold.AuraRemoved{Target: retailBoss, Slot: 4, Spell: 589}},
		g.feedRetail("4:0x4D0011 %0_000000001 2:4 %0 boss"))
}

func TestRetailValuesThatEventsCannotHoldAreReported(t *testing.T) {
	for code, words := range map[string]string{
		"too_many_auras": "4:0x4D0011 %0_000000001 2:260 %0 boss",
		"too_much_money": "4:0x3600B9 8:5000000000 8:0 %1",
	} {
		finding, ok := newGame(t, wowpacket.Retail).feedRetail(words)[0].(*maple.Finding)
		require.True(t, ok, code)
		assert.Equal(t, code, finding.Code)
	}
}

func TestAWideGUIDHasOneAliasInFieldsEventsAndRedactedBytes(t *testing.T) {
	table, view := wowpacket.Table(wowpacket.Retail), redact.View{Aliases: new(alias.Table)}
	b := retailBytes(t, wowpacket.Retail, "4:0x3C0017 hero boss")
	fields := table.Fields("", maple.ServerToClient, b)
	assert.Equal(t, []string{"guid:1", "guid:2"}, []string{view.Text(fields[0]), view.Text(fields[1])})
	assert.Contains(t, redact.View{Reveal: true}.Text(fields[0]), "0x0800040000000000000000000000001B")

	shown, err := redact.JSON(view, newGame(t, wowpacket.Retail).feed(maple.ServerToClient, b)[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{"attacker":"guid:1","target":"guid:2"}`, string(shown))

	assert.Equal(t, retailBytes(t, wowpacket.Retail, "4:0x3C0017 01 80 01 08 01 80 02 20"),
		table.Rewrite("", maple.ServerToClient, b, view.Blank), "only the kind and the alias's number are left")
}

func TestShortGUIDsKeepTheKindAndTellRealmsApart(t *testing.T) {
	assert.True(t, retailHero.IsPlayer())
	assert.True(t, retailBoss.IsUnit() && !retailBoss.IsPlayer())
	assert.False(t, retailLoot.IsUnit())
	assert.Zero(t, retail.GUID{}.Short())
	assert.NotEqual(t, retailHero, wowpacket.GUID(retail.GUID{High: 0x0800080000000000, Low: 0x1B}.Short()))
	assert.NotEqual(t, retailHero, wowpacket.GUID(retail.GUID{High: 0x0800040000000000, Low: 1<<60 | 0x1B}.Short()))
}
