package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/numbers"
	"github.com/maplewire/maplewire/maple/admin"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
	"github.com/maplewire/maplewire/maple/wire"
)

const (
	heartbeatFlag = "world-heartbeat-interval-seconds"
	pickupFlag    = "reactive-item-pickup-responses"
	mobAckFlag    = "reactive-mob-movement-acknowledgements"
)

func statusKeyOf(p policy.CatalogEntry) string { return policy.Status{Policy: p.Name}.Key() }

// flagOf returns the flag of replay that switches a policy on.
func flagOf(p policy.CatalogEntry) string { return "reactive-" + kebabCase(statusKeyOf(p)) }

// widerFlags let policies serve requests that no recording shows.
type widerFlags struct {
	lastItem, anyInventory bool
	offers                 []policy.Offer
	experienceRate         float64
}

func (f *widerFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.lastItem, "allow-last-item", false, "serve the use of a stack's last item in protocol 300 too")
	flags.BoolVar(&f.anyInventory, "allow-any-inventory", false, "serve moves in every inventory in protocol 300 too")
	flags.Func("exp-rate", "multiply a mob's experience by `RATE`, instead of learning it", func(text string) error {
		rate, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if inRange := rate > 0 && rate <= math.MaxInt32; err != nil || !inRange {
			return errors.New("expected a number above 0, such as 10 or 1.5")
		}
		f.experienceRate = rate
		return nil
	})
	flags.Func("item-offer", "let the client claim `SELECTION:ITEM:QUANTITY` (repeatable)", func(text string) error {
		n, err := numbers.Parse(text, numbers.Part{Name: "SELECTION", Min: 1, Max: math.MaxInt32},
			numbers.Part{Name: "ITEM", Min: 1, Max: math.MaxInt32},
			numbers.Part{Name: "QUANTITY", Min: 1, Max: math.MaxUint16})
		if err == nil {
			f.offers = append(f.offers, policy.Offer{Selection: uint32(n[0]), ItemID: uint32(n[1]), Quantity: n[2]})
		}
		return err
	})
}

func (f *widerFlags) options() []policy.Option {
	options := []policy.Option{policy.WithOffers(f.offers...), policy.WithExperienceRate(f.experienceRate)}
	if f.lastItem {
		options = append(options, policy.AllowLastItem())
	}
	if f.anyInventory {
		options = append(options, policy.AllowAnyInventory())
	}
	return options
}

// policyFlags are the replay command's flags for the policies.
type policyFlags struct {
	own                         *parts
	wider                       widerFlags
	heartbeat                   secondsFlag
	pickupEvidence, mobEvidence evidenceFlags
	meter                       policy.Meter
}

func (f *policyFlags) register(cmd *cobra.Command) {
	for _, p := range f.own.catalog() {
		cmd.Flags().Bool(flagOf(p), false, "answer "+p.Answers)
	}
	cmd.Flags().Var(&f.heartbeat, heartbeatFlag, "send a heartbeat at this interval after the script")
	f.wider.register(cmd)
	f.pickupEvidence.register(cmd, "item-pickup", "what pickups add")
	f.mobEvidence.register(cmd, "mob-movement", "how mobs move")
}

func (f *policyFlags) apply(s *replaySetup) {
	f.learn(s)
	before := len(s.stages)
	for _, p := range f.own.catalog(f.wider.options()...) {
		if !s.switchedOn(flagOf(p)) {
			continue
		}
		s.needWorldOpen(flagOf(p))
		s.fail(flagOf(p), s.checkPolicy(p))
		s.stages = append(s.stages, p.Stage)
		s.status[statusKeyOf(p)] = withSettings(f.policySettings(s, p.Name), func() policy.Status {
			return f.meter.Status(p.Name)
		})
	}
	if s.cmd.Flags().Changed(heartbeatFlag) {
		f.applyHeartbeat(s)
	}
	if len(s.stages) > before {
		s.stages = slices.Insert(s.stages, before, f.meter.Track())
	}
	s.needPolicy("allow-last-item", "reactive-item-use-responses")
	s.needPolicy("allow-any-inventory", "reactive-inventory-move-responses")
	s.needPolicy("exp-rate", "reactive-mob-health-responses")
	s.needPolicy("item-offer", "reactive-item-acquisition-responses")
}

func (f *policyFlags) applyHeartbeat(s *replaySetup) {
	type status struct {
		Interval float64 `json:"interval_seconds"`
		policy.HeartbeatStatus
	}
	interval := time.Duration(f.heartbeat)
	s.needWorldOpen(heartbeatFlag)
	if interval <= 0 {
		s.fail(heartbeatFlag, errors.New("it must be above 0"))
	}
	if len(slices.Collect(wire.LayoutsOf[*packet.Heartbeat](s.table()))) == 0 {
		s.fail(heartbeatFlag, errors.New("no heartbeat is known for the source's protocol"))
	}
	s.stages = append(s.stages, policy.Heartbeat(interval))
	s.status["world_heartbeat"] = admin.SectionOf(func() status {
		return status{interval.Seconds(), f.meter.Heartbeats()}
	})
}

// checkPolicy finds what would keep a policy from ever serving a request, and replies that
// would answer its requests a second time.
func (s *replaySetup) checkPolicy(p policy.CatalogEntry) error {
	table := s.table()
	for _, opcode := range p.Opcodes(table) {
		if len(s.options.Replies[opcode]) > 0 {
			return fmt.Errorf("it answers opcode %d, which also has a scripted reply", opcode)
		}
	}
	return p.Check(table, s.source.Info().Connection, s.gameData())
}

// gameData returns what the policies will know once the script has played.
func (s *replaySetup) gameData() fold.GameData {
	return fold.DefaultGameData().With(s.source.World().Learned()).With(s.config.GameData)
}

func (s *replaySetup) table() *wire.Table {
	config := s.config
	config.Protocol = s.source.Info().Protocol
	return config.Table()
}

func (s *replaySetup) switchedOn(flag string) bool {
	on, _ := s.cmd.Flags().GetBool(flag) // the flag exists
	return on
}

func (s *replaySetup) needPolicy(flag, policyFlag string) {
	if s.cmd.Flags().Changed(flag) && !s.switchedOn(policyFlag) {
		s.fail(flag, fmt.Errorf("it needs --%s", policyFlag))
	}
}
