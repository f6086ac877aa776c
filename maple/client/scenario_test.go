package client_test

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/internal/testgame"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
)

const (
	greenApple = 2010009
	snailMap   = 50000
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func stages(options ...packet.Option) maple.Middleware {
	return maple.Chain(testgame.Decoding(options...), fold.Track())
}

func startGame(tb testing.TB, protocol string, options ...packet.Option) *testgame.Game {
	tb.Helper()
	return (&testgame.Game{Protocol: protocol, Options: options, Sockets: true, Inquisitive: true}).Start(tb)
}

// onEachServer runs a v83 test on our own server, and on the one that MAPLE_TEST_SERVER names.
func onEachServer(t *testing.T, test func(t *testing.T, address string)) {
	t.Helper()
	t.Run("own", func(t *testing.T) { test(t, startGame(t, packet.GMS83).Login.String()) })
	t.Run("live", func(t *testing.T) { test(t, liveServer(t)) })
}

func liveServer(tb testing.TB) string {
	tb.Helper()
	address := os.Getenv("MAPLE_TEST_SERVER")
	if address == "" {
		tb.Skip("MAPLE_TEST_SERVER names no server: see docs/testing.md")
	}
	return address
}

func patient(tb testing.TB) context.Context {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 3*time.Minute)
	tb.Cleanup(cancel)
	return ctx
}

// newAccount has a name that a live server has not seen. Digits cannot spell a forbidden word.
func newAccount() client.Account {
	digits := make([]byte, 9)
	_, _ = rand.Read(digits) // it never fails
	for i := range digits {
		digits[i] = '0' + digits[i]%10
	}
	name := "Bot" + string(digits)
	return client.Account{Name: name, Password: "pinecone", PIN: "1234", PIC: "123456", Character: name, Create: true}
}

func dial(tb testing.TB, address string, config client.Config) *client.Client {
	tb.Helper()
	c, err := client.Dial(patient(tb), address, config)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

// tryLogin tries again while a live server has not yet noticed that the account's last client left.
func tryLogin(tb testing.TB, address string, account client.Account) (*client.Client, error) {
	tb.Helper()
	const loggedInAlready = 7
	ctx := patient(tb)
	for {
		c := dial(tb, address, client.Config{})
		err := c.Login(ctx, account)
		if err != nil {
			_ = c.Close()
		}
		if refused, ok := errors.AsType[*client.RefusedError](err); !ok || refused.Code != loggedInAlready {
			return c, err
		}
	}
}

func login(tb testing.TB, address string, account client.Account) *client.Client {
	tb.Helper()
	c, err := tryLogin(tb, address, account)
	require.NoError(tb, err)
	return c
}

func throughProxy(t *testing.T, upstream string) string {
	t.Helper()
	server := &proxy.Server{Upstream: upstream, Handler: maple.Chain(stages(), proxy.Follow()).Then(proxy.Forward())}
	listener := loopback.Listen(t)
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

// A sheet is what a server stores about a character.
type sheet struct {
	Map    uint32
	Player fold.Player
	Items  map[packet.InventoryType][]fold.Item
}

func sheetOf(c *client.Client) sheet {
	world := c.World()
	s := sheet{Map: world.MapID.Value, Player: world.Player, Items: map[packet.InventoryType][]fold.Item{}}
	s.Player.Position = fold.Position{}
	for bag := packet.InventoryEquip; bag <= packet.InventoryCash; bag++ {
		s.Items[bag] = append([]fold.Item(nil), world.Inventory.Items(bag)...)
	}
	return s
}

func held(world *fold.WorldState, itemID uint32) (quantity int) {
	for _, stack := range world.Inventory.Find(packet.InventoryUse, itemID) {
		quantity += stack.Quantity
	}
	return quantity
}

// hunt kills mobs and takes their drops until one was a potion, which it returns.
func hunt(ctx context.Context, t *testing.T, c *client.Client) (potion uint32) {
	t.Helper()
	for potion == 0 {
		var id packet.MobID
		var place packet.Point
		require.NoError(t, c.WaitUntil(ctx, "a mob", func(world *fold.WorldState) bool {
			for _, id = range slices.Sorted(maps.Keys(world.Mobs)) {
				place, _ = world.Mobs[id].Point()
			}
			return len(world.Mobs) > 0
		}))
		require.NoError(t, c.Walk(ctx, place))
		require.NoError(t, c.Kill(ctx, id, 5))
		// Most mobs drop something, just before or after they die.
		brief, cancel := context.WithTimeout(ctx, 3*time.Second)
		_ = c.WaitUntil(brief, "a drop", func(world *fold.WorldState) bool { return len(world.Drops) > 0 })
		cancel()
		world := c.World()
		require.NotContains(t, world.Mobs, id)
		for id, drop := range world.Drops {
			if drop.Owners[0] != world.CharacterID {
				continue // an earlier test left it
			}
			require.NoError(t, c.Walk(ctx, drop.Point))
			require.NoError(t, c.PickUp(ctx, id))
			if drop.ItemID == testgame.RedPotion || drop.ItemID == greenApple {
				potion = drop.ItemID
				assert.Greater(t, held(c.World(), potion), held(world, potion))
			}
		}
	}
	return potion
}

// play takes a new character to the snails, and has it earn and drink a potion.
func play(ctx context.Context, t *testing.T, c *client.Client) {
	t.Helper()
	require.EqualValues(t, testgame.FirstMap, c.World().MapID.Value)
	for _, portal := range testgame.WayToSnails {
		require.NoError(t, c.Walk(ctx, portal))
		require.NoError(t, c.TakePortal(ctx, "out00"))
	}
	require.EqualValues(t, snailMap, c.World().MapID.Value)

	potion := hunt(ctx, t, c)
	before := held(c.World(), potion)
	require.NoError(t, c.UseItem(ctx, potion))
	assert.Equal(t, before-1, held(c.World(), potion))
}

func wholeSession(t *testing.T, address string) {
	t.Helper()
	ctx, account := patient(t), newAccount()
	c := login(t, address, account)
	play(ctx, t, c)

	// A server answers in order, so the potion's effect has come when the line does.
	require.NoError(t, c.Chat(ctx, "hello"))
	_, err := client.Wait(ctx, c, func(p *packet.ChatRelay) bool { return p.Text == "hello" })
	require.NoError(t, err)
	folded := sheetOf(c)
	t.Logf("the fold has %+v", folded)

	require.NoError(t, c.ChangeChannel(ctx, 1))
	assert.Equal(t, folded, sheetOf(c), "on the other channel")
	require.NoError(t, c.EnterCashShop(ctx))
	require.NoError(t, c.LeaveCashShop(ctx))
	assert.Equal(t, folded, sheetOf(c), "after the cash shop")
	require.NoError(t, c.Close())

	account.Create = false
	assert.Equal(t, folded, sheetOf(login(t, address, account)), "as the server stored it")
}

func TestAWholeSession(t *testing.T) { onEachServer(t, wholeSession) }

func TestAWholeSessionThroughTheProxy(t *testing.T) {
	onEachServer(t, func(t *testing.T, address string) {
		t.Helper()
		wholeSession(t, throughProxy(t, address))
	})
}

func TestProtocol300(t *testing.T) {
	ctx, address := patient(t), startGame(t, packet.Classic300).Login.String()
	account := client.Account{Character: "Cedar", Create: true}
	c := login(t, address, account)
	assert.Equal(t, fold.Active, c.World().Phase)
	play(ctx, t, c)
	require.NoError(t, c.WaitUntil(ctx, "70 HP", func(w *fold.WorldState) bool { return w.Player.HP.Value == 70 }))

	assert.ErrorContains(t, c.ChangeChannel(ctx, 1), "ChangeChannel")
	assert.ErrorContains(t, c.EnterCashShop(ctx), "EnterCashShop")
	assert.ErrorContains(t, c.LeaveCashShop(ctx), "no known way")
	assert.Equal(t, "Cedar", login(t, address, client.Account{}).World().Player.Name)
}

func TestAFork(t *testing.T) {
	fork := packet.WithVersion(&packet.Version{
		Name: "grove", Base: packet.V83, Opcodes: "C login_password = 0x301\nC change_map = 0x302\nS server_ip = 0x303",
	})
	ctx := patient(t)
	c := dial(t, startGame(t, packet.GMS83, fork).Login.String(), client.Config{Stages: stages(fork)})
	require.NoError(t, c.Login(ctx, newAccount()))
	play(ctx, t, c)
}

func TestRefusedLogins(t *testing.T) {
	onEachServer(t, func(t *testing.T, address string) {
		t.Helper()
		account := newAccount()
		var registeredPIC bool
		watch := maple.On(func(_ maple.Writer, _ maple.Message, p *packet.SelectCharacter) error {
			registeredPIC = p.RegisterPIC
			return nil
		})
		first := dial(t, address, client.Config{Stages: maple.Chain(stages(), watch)})
		require.NoError(t, first.Login(patient(t), account))
		require.NoError(t, first.Close())
		for text, change := range map[string]func(*client.Account){
			"account: the password is wrong (code 4)": func(a *client.Account) { a.Password = "acorn" },
			"PIC: the PIC is wrong":                   func(a *client.Account) { a.PIC = "654321" },
			"new character: the name is taken":        func(a *client.Account) { a.Name = newAccount().Name },
		} {
			wrong := account
			change(&wrong)
			if wrong.PIC != account.PIC && !registeredPIC {
				continue // this server has the PIC turned off
			}
			_, err := tryLogin(t, address, wrong)
			refused, ok := errors.AsType[*client.RefusedError](err)
			require.True(t, ok, "%s: %v", text, err)
			assert.ErrorContains(t, refused, "the server refused the "+text)
		}
	})
}

func TestLoginSaysWhatIsWrongWithTheAccount(t *testing.T) {
	address, account := startGame(t, packet.GMS83).Login.String(), newAccount()
	login(t, address, account)
	for text, change := range map[string]func(*client.Account){
		"the PIN is wrong (code 2)":       func(a *client.Account) { a.PIN = "4321" },
		"set Account.PIN":                 func(a *client.Account) { a.PIN = "" },
		"set Account.PIC":                 func(a *client.Account) { a.PIC = "" },
		`no world "Bera", only ["Grove"]`: func(a *client.Account) { a.World = "Bera" },
		"has no channel 2: it has 2":      func(a *client.Account) { a.World, a.Channel = "GROVE", 2 },
		"set Account.Create":              func(a *client.Account) { a.Character, a.Create = "Other", false },
		"needs a name":                    func(a *client.Account) { a.Character = "" },
	} {
		wrong := account
		change(&wrong)
		_, err := tryLogin(t, address, wrong)
		assert.ErrorContains(t, err, text)
	}
}
