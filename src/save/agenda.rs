//! A schedule's part of a save: writing it, checking it and restoring it.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    LoadError, Savable,
    invariants::{Checked, require},
    replay::read_plan,
};
use crate::{
    Action, Battle, Entity, EntityId, Ratio,
    battle::{
        order::{Agenda, Booking, Entry, Planner, Plans, Schedule, TurnCost, TurnOrder},
        state::Lifecycle,
    },
    codec::{self, List, at_most, cbor::excerpt},
    effects::HasRenames,
    limits::MAX_LIVING,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Agenda", expecting = "a schedule's state")]
pub(super) struct AgendaForm<Name, Entries> {
    schedule: Name,
    #[serde(deserialize_with = "codec::number")]
    ticks: u64,
    plans: Plans,
    pub stage: Lifecycle,
    #[serde(deserialize_with = "codec::number")]
    tick: u64,
    spent: Ratio,
    cost: Option<Ratio>,
    planner: Option<EntityId>,
    entries: Entries,
}

#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Entries<R: Savable>(
    #[serde(deserialize_with = "at_most::<MAX_LIVING, _, _>")] Vec<EntryForm<R>>,
);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Entry")]
struct EntryForm<R: Savable> {
    id: EntityId,
    due: Option<BookingForm>,
    #[serde(deserialize_with = "codec::number")]
    shift: i64,
    planned_by: Option<Planner>,
    #[serde(default, deserialize_with = "read_plan")]
    plan: Option<Action<R>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Due")]
struct BookingForm {
    #[serde(deserialize_with = "codec::number")]
    tick: u64,
    #[serde(deserialize_with = "codec::number")]
    priority: i32,
    #[serde(deserialize_with = "codec::number")]
    spd: u32,
    delayed: bool,
}

/// What an entity's last wait rounded up. It is stored apart, since an entry's fields cannot change
/// from those of format 2.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Carry {
    id: EntityId,
    #[serde(deserialize_with = "codec::number")]
    carry: u32,
}

/// Those that are not 0, in joining order.
#[inline]
pub(super) fn carries<R: Savable>(battle: &Battle<R>) -> impl Iterator<Item = Carry> + Clone {
    let everyone = if Battle::<R>::SCHEDULED { battle.roster.all() } else { &[] };
    let carry = |(at, entity): (usize, &Entity<R>)| Carry {
        id: entity.id(),
        carry: battle.entry(at).carry,
    };
    everyone.iter().enumerate().map(carry).filter(|one| one.carry != 0)
}

/// A battle's agenda as it is written.
#[inline]
pub(super) fn of<R: Savable>(battle: &Battle<R>) -> Option<impl Serialize> {
    let (agenda, stage) = (battle.order.agenda()?, battle.clock.lifecycle);
    let entries = battle.roster.all().iter().enumerate();
    Some(AgendaForm {
        schedule: R::Schedule::NAME,
        ticks: Battle::<R>::TICKS_IN_A_ROUND,
        plans: R::Schedule::PLANS,
        stage,
        tick: agenda.now,
        spent: agenda.cost.earlier,
        cost: agenda.cost.present,
        planner: agenda.planner,
        entries: List(entries.filter_map(|(at, entity)| EntryForm::of(agenda, at, entity.id()))),
    })
}

impl<R: Savable> EntryForm<R> {
    /// `None` if there is nothing to say.
    fn of(agenda: &Agenda<R>, at: usize, id: EntityId) -> Option<Self> {
        let entry @ Entry { shift, is_delayed: delayed, planned_by, plan, .. } =
            Entry { carry: 0, missed_plan: false, ..agenda.queue.entry(at) };
        let due = agenda.queue.booking(at).map(|booking| BookingForm {
            tick: booking.tick(),
            priority: booking.priority(),
            spd: booking.spd(),
            delayed,
        });
        (due.is_some() || entry != Entry::default()).then_some(Self {
            id,
            due,
            shift,
            planned_by,
            plan,
        })
    }
}

impl<R: Savable> AgendaForm<String, Entries<R>> {
    /// Checks that a battle with this agenda, or with none, was saved under the rules' schedule.
    pub fn check_schedule(form: Option<&Self>) -> Result<(), LoadError> {
        let saved = form.map(|form| {
            let renamed = R::RENAMES.since(&form.schedule).find(|&name| name == R::Schedule::NAME);
            (renamed.unwrap_or(&form.schedule), form.ticks, form.plans)
        });
        let expected = Battle::<R>::SCHEDULED.then_some((
            R::Schedule::NAME,
            Battle::<R>::TICKS_IN_A_ROUND,
            R::Schedule::PLANS,
        ));
        if saved == expected {
            return Ok(());
        }
        let differ_in_name = saved.map(|(name, ..)| name) != expected.map(|(name, ..)| name);
        let [saved, expected] = [saved, expected].map(|schedule| match schedule {
            None => "the default rounds".into(),
            Some((name, ..)) if differ_in_name => format!("the schedule `{}`", excerpt(name)),
            Some((name, ticks, plans)) => {
                format!("the schedule `{name}` (`TICKS` = {ticks}, `PLANS` = {plans:?})")
            }
        });
        Err(LoadError::OtherSchedule { saved, expected })
    }

    /// Fills in the agenda of a battle that has all else.
    pub fn restore(self, carries: &[Carry], battle: &mut Battle<R>) -> Checked {
        self.check(battle)?;
        let Some(agenda) = battle.order.agenda_mut() else { return Ok(()) };
        (agenda.now, agenda.planner) = (self.tick, self.planner);
        agenda.cost = TurnCost { earlier: self.spent, present: self.cost };
        agenda.is_open = self.stage != Lifecycle::NotStarted;

        for EntryForm { id, due, shift, planned_by, plan } in self.entries.0 {
            let at =
                battle.roster.find_up(id).ok_or("only those who are up have a turn to come")?;
            let is_delayed = due.is_some_and(|due| due.delayed);
            let booking = due.map(|due| Booking::new(due.tick, due.priority, due.spd));
            agenda.queue.set(
                at,
                booking,
                Entry { shift, is_delayed, planned_by, plan, ..Entry::default() },
            );
        }
        for &Carry { id, carry } in carries {
            let at =
                battle.roster.find_up(id).filter(|_| self.stage.is_open() && !agenda.has_old_waits);
            let at = at.ok_or("only those who are up in an open battle carry a wait")?;
            agenda.queue.set(
                at,
                agenda.queue.booking(at),
                Entry { carry, ..agenda.queue.entry(at) },
            );
        }
        require(
            self.planner
                .is_none_or(|id| battle.find_planner(id).is_some() && battle.plan(id).is_none()),
            "a planning prompt is for a player who has yet to plan",
        )
    }

    fn check(&self, battle: &Battle<R>) -> Checked {
        let [first, last] = [1, 0].map(|back| battle.round().saturating_sub(back));
        let round = Battle::<R>::last_tick(first)..=Battle::<R>::last_tick(last);
        require(round.contains(&self.tick), "the tick is in the round")?;

        require(
            self.stage == Lifecycle::Prompt || (self.spent == Ratio::ZERO && self.cost.is_none()),
            "only an open turn has a cost",
        )?;
        let is_planning = self.stage == Lifecycle::Planning;
        require(self.planner.is_some() == is_planning, "a planning prompt is for someone")?;

        let entries = &self.entries.0;
        require(
            self.stage.is_open() || entries.is_empty(),
            "only an open battle has turns to come",
        )?;
        require(entries.is_sorted_by(|a, b| a.id < b.id), "turns to come are in joining order")?;
        entries.iter().try_for_each(|entry| {
            let is_active = battle.clock.turn.is_some_and(|turn| turn.entity == entry.id);
            require(
                entry.due.is_none_or(|due| (self.tick..=Booking::LAST_TICK).contains(&due.tick)),
                "no turn is due in the past",
            )?;
            require(
                entry.due.is_none() || (entry.shift == 0 && !is_active),
                "an entity has one wait at a time",
            )?;
            require(
                if entry.planned_by.is_some() { Battle::<R>::PLANS } else { entry.plan.is_none() },
                "plans are made only as the schedule asks for them",
            )
        })
    }
}
