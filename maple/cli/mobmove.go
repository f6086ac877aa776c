package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/numbers"
	"github.com/maplewire/maplewire/maple/admin"
	"github.com/maplewire/maplewire/maple/gate"
	"github.com/maplewire/maplewire/maple/mobmove"
	"github.com/maplewire/maplewire/maple/replay"
)

const (
	queueFlag     = "queue-mob-movement-composed-path"
	relativeFlag  = "mob-movement-relative-policy"
	stepDelayFlag = "mob-movement-step-delay-seconds"
	triggerFlag   = "mob-movement-policy-trigger"
	radiusFlag    = "mob-movement-proximity-radius"
	cooldownFlag  = "mob-movement-policy-cooldown-seconds"
	budgetFlag    = "mob-movement-policy-event-budget"

	immediateTrigger = "immediate"
	proximityTrigger = "player-proximity"
	maxCooldown      = time.Hour
)

var stepsPart = numbers.Part{Name: "STEPS", Min: mobmove.MinSteps, Max: mobmove.MaxSteps}

// mobMoveFlags are those of the mob movement planner.
type mobMoveFlags struct {
	// policies has the flags for the evidence, and for the policies that triggers wait for.
	policies  *policyFlags
	emissions []string // the flags that gave a first move
	moves     []string // the first and the queued moves, as they were typed
	options   mobmove.Options
	trigger   string
	radius    int
}

func (f *mobMoveFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	emission := func(name, usage string, parse func(string) (mobmove.Move, error)) {
		flags.Func(name, usage, func(text string) (err error) {
			f.emissions = append(f.emissions, name)
			f.moves = slices.Insert(f.moves, 0, text)
			o.First, err = parse(text)
			return err
		})
	}
	number := func(name, usage string, into *int, most int) {
		flags.Func(name, usage, func(text string) error {
			n, err := numbers.Parse(text, numbers.Part{Name: "N", Min: 1, Max: most})
			*into = n[0]
			return err
		})
	}
	emission("emit-mob-movement-broadcast", "place the only mob at `X:Y:FH[:STANCE]`", parseStationary)
	emission("emit-mob-movement-path", "move it by the path of one evidence frame: `FRAME:X:Y:FH`", parseCaptured)
	emission("emit-mob-movement-auto-path", "move it to `X:Y:FH` by one captured path", parseAuto)
	emission("emit-mob-movement-composed-path", "move it by up to STEPS captured paths: `STEPS:X:Y:FH`", parseComposed)
	flags.Func(queueFlag, "then move it again: `STEPS:X:Y:FH` (up to 8 times)", func(text string) error {
		move, err := parseComposed(text)
		o.Queue, f.moves = append(o.Queue, move), append(f.moves, text)
		return err
	})
	flags.Func(relativeFlag, "then move it COUNT times by an offset: `COUNT:STEPS:DX:DY:FH`", func(text string) error {
		n, err := numbers.Parse(text, numbers.Part{Name: "COUNT", Min: 1, Max: mobmove.MaxFollowUps}, stepsPart,
			numbers.Int16("DX"), numbers.Int16("DY"), numbers.Uint16("FH"))
		o.Relative = mobmove.Relative{Count: n[0], MaxSteps: n[1], DX: n[2], DY: n[3], Foothold: n[4]}
		return err
	})
	flags.Var((*secondsFlag)(&o.StepDelay), stepDelayFlag, "pause between two mob moves, instead of the frame delay")
	f.trigger = immediateTrigger
	triggers := []string{immediateTrigger, "matched-heartbeat", "served-mob-movement", proximityTrigger}
	flags.Func(triggerFlag, "start each relative move on `NAME`: "+strings.Join(triggers, ", "),
		func(text string) error {
			// The status spells them with underscores.
			f.trigger = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), "_", "-")
			if !slices.Contains(triggers, f.trigger) {
				return fmt.Errorf("expected one of %s", strings.Join(triggers, ", "))
			}
			return nil
		})
	number(radiusFlag, "how near the player must come: `N` pixels across and down", &f.radius, gate.MaxRadius)
	flags.Var((*secondsFlag)(&o.Cooldown), cooldownFlag, "ignore triggers for this long after a triggered move")
	number(budgetFlag, "let at most `N` triggers start a move", &o.Budget, mobmove.MaxFollowUps)
}

// parseTarget reads X:Y:FH behind the given parts, and returns the first number too.
func parseTarget(text string, before ...numbers.Part) (int, mobmove.Target, error) {
	n, err := numbers.Parse(text, append(before, numbers.Int16("X"), numbers.Int16("Y"), numbers.Uint16("FH"))...)
	at := n[len(before):]
	return n[0], mobmove.Target{X: at[0], Y: at[1], Foothold: at[2]}, err
}

func parseStationary(text string) (mobmove.Move, error) {
	if strings.Count(text, ":") == 2 {
		text += ":4"
	}
	n, err := numbers.Parse(text, numbers.Int16("X"), numbers.Int16("Y"), numbers.Uint16("FH"),
		numbers.Part{Name: "STANCE", Max: math.MaxUint8})
	return mobmove.Stationary(mobmove.Target{X: n[0], Y: n[1], Foothold: n[2]}, n[3]), err
}

func parseCaptured(text string) (mobmove.Move, error) {
	frame, to, err := parseTarget(text, numbers.Part{Name: "FRAME", Max: math.MaxInt32})
	return mobmove.Captured(frame, to), err
}

func parseAuto(text string) (mobmove.Move, error) {
	_, to, err := parseTarget(text)
	return mobmove.Auto(to), err
}

func parseComposed(text string) (mobmove.Move, error) {
	steps, to, err := parseTarget(text, stepsPart)
	return mobmove.Composed(steps, to), err
}

func (f *mobMoveFlags) apply(s *replaySetup) {
	f.check(s)
	if len(f.emissions) == 0 {
		return
	}
	s.needWorldOpen(f.emissions[0])
	s.fail(f.emissions[0], f.plan(s))
}

// check tests the rules between the flags, and picks the trigger.
func (f *mobMoveFlags) check(s *replaySetup) {
	given, o := s.cmd.Flags().Changed, &f.options
	need := func(flag string, met bool, what string) {
		if given(flag) && !met {
			s.fail(flag, errors.New("it needs "+what))
		}
	}
	if len(f.emissions) > 1 {
		s.fail(f.emissions[1], fmt.Errorf("--%s already gives the first move: add more with --%s",
			f.emissions[0], queueFlag))
	}
	for _, flag := range []string{queueFlag, relativeFlag, stepDelayFlag} {
		need(flag, len(f.emissions) > 0, "one of the --emit-mob-movement flags")
	}
	triggered := f.trigger != immediateTrigger
	need(triggerFlag, !triggered || given(relativeFlag), "--"+relativeFlag)
	need(radiusFlag, f.trigger == proximityTrigger, "the trigger "+proximityTrigger)
	need(cooldownFlag, triggered || o.Cooldown == 0, "a trigger other than "+immediateTrigger)
	need(cooldownFlag, o.Cooldown <= maxCooldown, "to be at most 3600")
	need(budgetFlag, triggered, "a trigger other than "+immediateTrigger)
	switch f.trigger {
	case "matched-heartbeat":
		need(triggerFlag, given(heartbeatFlag), "--"+heartbeatFlag)
		o.Trigger = gate.MatchedHeartbeat()
	case "served-mob-movement":
		need(triggerFlag, s.switchedOn(mobAckFlag), "--"+mobAckFlag)
		o.Trigger = gate.ServedMobMovement()
	case proximityTrigger:
		need(triggerFlag, given(radiusFlag), "--"+radiusFlag)
		o.Trigger = gate.PlayerProximity(max(f.radius, 1))
	}
}

func (f *mobMoveFlags) plan(s *replaySetup) error {
	gaps := s.options.GapDelays
	s.options.GapDelays = nil // some of them are the planner's
	script, scriptErr := replay.NewScript(s.source, s.options)
	source := f.policies.mobEvidence.source(s)
	if scriptErr != nil || source == nil {
		return nil // both are reported where they belong
	}
	s.options.GapDelays = gaps
	f.options.StartDelay, f.options.GapDelays = shareDelays(&s.options, script)
	if !s.cmd.Flags().Changed(stepDelayFlag) {
		f.options.StepDelay = s.options.FrameDelay
	}
	evidence := new(mobmove.Evidence)
	if err := source.Serve(s.cmd.Context(), s.loader.Stages.Then(evidence)); err != nil {
		return err
	}
	planner, err := mobmove.New(evidence, f.options)
	if err != nil {
		return err
	}
	s.stages = append(s.stages, planner.Stage())
	s.status["mob_movement_broadcast"] = admin.SectionOf(planner.Status)
	return script.Serve(s.cmd.Context(), s.loader.Stages.Then(planner.Check()))
}
