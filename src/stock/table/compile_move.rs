//! Checking the keys of one move and of its deeds, and turning them into a row.

use alloc::{boxed::Box, vec::Vec};

use super::{
    Amount, Deed, Move, Target,
    deeds::NamedStatus,
    errors::{Place, is_like},
    row::{Blows, CompiledDeed, Condition, Row, StatusFilter, StatusTest, Turns},
};
use crate::{
    AnyStatus, Invalid, Lasts, Name, Polarity, Ratio, Rules, Tags,
    limits::{MAX_BLOWS, MAX_DEEDS},
};

/// The ranges of figures that may be 0, and that may not.
const FROM_0: [u32; 2] = [0, u32::MAX];
const FROM_1: [u32; 2] = [1, u32::MAX];

impl<R: Rules, D: Clone> Move<R, D> {
    /// Its row, but for the `key` and the `once` bit, which depend on the other moves.
    pub(super) fn compile(&self, place: Place<'_>) -> Result<Row<R, D>, Invalid> {
        let [is_sudden, is_urgent, is_once] =
            [self.sudden, self.urgent, self.once].map(|flag| flag == Some(true));
        for (is_idle, key, why) in [
            (
                is_sudden && self.warning.is_some(),
                "warning",
                "a sudden move has none: write `says`",
            ),
            (!is_sudden && self.says.is_some(), "says", "the move is not sudden: write `warning`"),
            (is_urgent && self.weight.is_some(), "weight", "an urgent move is never drawn by lot"),
            (is_once && self.max_in_a_row.is_some(), "max_in_a_row", "the move comes only once"),
        ] {
            place.refuse(is_idle, key, format_args!("has no effect, since {why}"))?;
        }
        let name = self.name.clone().unwrap_or("".into());
        let every = place.figure("every", self.every, FROM_1)?.unwrap_or(1);
        let mut deeds = Vec::new();
        let strike = self.compile_deeds(&mut deeds, place)?;
        let target_conditions = status_tests::<R>(
            [("target_has", &self.target_has), ("target_lacks", &self.target_lacks)],
            place,
        )?;
        let mut row = Row {
            text: self.warning.as_ref().or(self.says.as_ref()).unwrap_or(&name).clone(),
            name,
            key: 0,
            is_sudden,
            is_urgent,
            weight: place.figure("weight", self.weight, FROM_0)?.unwrap_or(1),
            once: 0,
            max_in_a_row: place
                .figure("max_in_a_row", self.max_in_a_row, FROM_1)?
                .unwrap_or(u32::MAX),
            turns: Turns {
                from: place.figure("from_turn", self.from_turn, FROM_1)?.unwrap_or(every),
                every,
            },
            hp: [self.hp_above.unwrap_or(Ratio::ZERO), self.hp_below.unwrap_or(Ratio::ONE)],
            is_plain: false,
            conditions: self.conditions(&deeds, place)?,
            target: self.checked_target(place)?,
            target_conditions: target_conditions.into(),
            strike,
            deeds: deeds.into(),
        };
        row.is_plain = row.turns == Turns { from: 1, every: 1 }
            && row.conditions.is_empty()
            && row.target_conditions.is_empty()
            && matches!(row.target, None | Some(Target::Default));
        Ok(row)
    }

    /// Fills `deeds`, and returns the strike among them.
    fn compile_deeds(
        &self,
        deeds: &mut Vec<CompiledDeed<R, D>>,
        place: Place<'_>,
    ) -> Result<Option<Blows>, Invalid> {
        let missing = "is missing: write does = [{ strike = 12 }], or does = [] for a turn's rest";
        let written = self.does.as_deref().ok_or_else(|| place.error("does", missing))?;
        place.at_most("does", written.len(), MAX_DEEDS)?;
        let mut strike = None;
        for (index, deed) in written.iter().enumerate() {
            let place = Place { deed: Some(index), ..place };
            deeds.push(deed.compile(place)?);
            if let Some(power) = deed.strike {
                let second = "is its second: for several blows write { strike = 4, blows = 2 }";
                place.refuse(
                    strike.replace(deed.checked_blows(power, place)?).is_some(),
                    "strike",
                    second,
                )?;
                let is_friendly = self.target.is_some_and(Target::is_friendly);
                place.refuse(is_friendly, "strike", "would hit its own side: change `target`")?;
            }
            let cures_opponent = self.target.is_none()
                && matches!(
                    deeds.last(),
                    Some(CompiledDeed::Dispel(StatusFilter::All(Polarity::Debuff)))
                );
            let problem =
                "would cure an opponent: write { lose = \"debuffs\" }, or give the move a `target`";
            place.refuse(cures_opponent, "dispel", problem)?;
        }
        Ok(strike)
    }

    fn conditions(
        &self,
        deeds: &[CompiledDeed<R, D>],
        place: Place<'_>,
    ) -> Result<Box<[Condition]>, Invalid> {
        if let Some(share) = self.hp_below.filter(|&share| share > Ratio::ONE) {
            return Err(
                place.error("hp_below", format_args!("is {share}, but must be at most 100%"))
            );
        }
        let figures = [
            place
                .figure("allies_at_least", self.allies_at_least, FROM_0)?
                .map(Condition::AlliesAtLeast),
            place
                .figure("allies_at_most", self.allies_at_most, FROM_0)?
                .map(Condition::AlliesAtMost),
        ];
        let caps = deeds.iter().filter_map(|deed| match *deed {
            CompiledDeed::Summon { max_adds, .. } => Some(max_adds),
            _ => None,
        });
        let room = caps.max().filter(|&cap| cap < u32::MAX).map(Condition::AddsBelow);
        let statuses = status_tests::<R>([("has", &self.has), ("lacks", &self.lacks)], place)?;
        Ok(figures
            .into_iter()
            .flatten()
            .chain(room)
            .chain(statuses.into_iter().map(Condition::Status))
            .collect())
    }

    fn checked_target(&self, place: Place<'_>) -> Result<Option<Target>, Invalid> {
        let has = |is_so: fn(&Deed<R, D>) -> bool| self.does.iter().flatten().any(is_so);
        let needs_one = self.target_has.is_some()
            || self.target_lacks.is_some()
            || has(|deed| deed.strike.is_some() || deed.give.is_some() || deed.dispel.is_some());
        let is_idle = |target: Target| {
            let is_patient = target.is_friendly() && has(|deed| deed.heal.is_some());
            !(needs_one || is_patient || target == Target::Itself || has(|deed| deed.own.is_some()))
        };
        let problem = "has no effect, since no deed goes to it: `strike`, `give` and `dispel` do, and `heal` to an ally";
        place.refuse(self.target.is_some_and(is_idle), "target", problem)?;
        Ok(self.target.or(needs_one.then_some(Target::Default)))
    }
}

/// `keys` are the one for a status that is held, and the one for a status that is not.
fn status_tests<R: Rules>(
    keys: [(&'static str, &Option<Name>); 2],
    place: Place<'_>,
) -> Result<Vec<StatusTest>, Invalid> {
    let written = keys.into_iter().zip([true, false]);
    written
        .filter_map(|((key, name), is_held)| {
            let status = place.status::<R>(key, name.as_ref()?);
            Some(status.map(|name| StatusTest { name, is_held }))
        })
        .collect()
}

impl<R: Rules, D: Clone> Deed<R, D> {
    fn compile(&self, place: Place<'_>) -> Result<CompiledDeed<R, D>, Invalid> {
        self.check_keys(place)?;
        Ok(match self {
            Self { gain: Some(status), .. } => {
                self.status("gain", status, CompiledDeed::Gain, place)?
            }
            Self { give: Some(status), .. } => {
                self.status("give", status, CompiledDeed::Give, place)?
            }
            Self { lose: Some(name), .. } => {
                filter::<R>("lose", name, place)?.map_or(CompiledDeed::Nothing, CompiledDeed::Lose)
            }
            Self { dispel: Some(name), .. } => filter::<R>("dispel", name, place)?
                .map_or(CompiledDeed::Nothing, CompiledDeed::Dispel),
            Self { heal: Some(amount), .. } => {
                let is_zero = matches!(*amount, Amount::Fixed(0) | Amount::Share(Ratio::ZERO));
                place.refuse(is_zero, "heal", "is 0: write heal = 20, or heal = \"25%\"")?;
                CompiledDeed::Heal(*amount)
            }
            Self { summon: Some(recipe), .. } => CompiledDeed::Summon {
                recipe: recipe.clone(),
                count: place.figure("count", self.count, FROM_1)?.unwrap_or(1),
                max_adds: place.figure("max_adds", self.max_adds, FROM_1)?.unwrap_or(u32::MAX),
            },
            Self { own: Some(own), .. } => CompiledDeed::Own(own.0.clone()),
            _ => CompiledDeed::Strike,
        })
    }

    /// It has one verb, and only the keys that go with that.
    fn check_keys(&self, place: Place<'_>) -> Result<(), Invalid> {
        let (strikes, summons) = (self.strike.is_some(), self.summon.is_some());
        let applies = self.gain.is_some() || self.give.is_some();
        const STRIKE: &str = "`strike`, as in { strike = 4, blows = 2, tags = [\"fire\"] }";
        const STATUS: &str = "`gain` or `give`, as in { give = \"Stun\", turns = 1 }";
        const SUMMON: &str = "`summon`, as in { summon = \"imp\", count = 2, max_adds = 4 }";
        for (key, is_stray, verb) in [
            ("blows", self.blows.is_some() && !strikes, STRIKE),
            ("tags", self.tags.is_some() && !strikes, STRIKE),
            ("turns", self.turns.is_some() && !applies, STATUS),
            ("rounds", self.rounds.is_some() && !applies, STATUS),
            ("lasts", self.lasts.is_some() && !applies, STATUS),
            ("count", self.count.is_some() && !summons, SUMMON),
            ("max_adds", self.max_adds.is_some() && !summons, SUMMON),
        ] {
            place.refuse(is_stray, key, format_args!("goes only with {verb}"))?;
        }
        let verbs = [
            ("strike", strikes),
            ("gain", self.gain.is_some()),
            ("give", self.give.is_some()),
            ("lose", self.lose.is_some()),
            ("dispel", self.dispel.is_some()),
            ("heal", self.heal.is_some()),
            ("summon", summons),
            ("own", self.own.is_some()),
        ];
        let apart =
            "write each deed in its own braces, as in does = [{ strike = 4 }, { heal = 4 }]";
        let has_verb = at_most_one(verbs, apart, place)?;
        place.refuse(
            !has_verb,
            "does",
            "has an empty deed: write one, as in does = [{ strike = 12 }]",
        )?;
        let spans = [
            ("turns", self.turns.is_some()),
            ("rounds", self.rounds.is_some()),
            ("lasts", self.lasts.is_some()),
        ];
        at_most_one(spans, "keep one of them", place).map(drop)
    }

    fn checked_blows(&self, power: Amount, place: Place<'_>) -> Result<Blows, Invalid> {
        let mut tags = Tags::default();
        for word in self.tags.iter().flatten() {
            let words = R::TAGS.iter().map(|&(word, _)| word);
            let found = place.declared::<R>("tags", word, "game's tags", words)?;
            tags = found.map_or(tags, |at| tags | R::TAGS[at].1);
        }
        Ok(Blows {
            power,
            tags,
            times: place.figure("blows", self.blows, [1, MAX_BLOWS])?.unwrap_or(1),
        })
    }

    fn status(
        &self,
        key: &'static str,
        NamedStatus { name, status }: &NamedStatus<R>,
        act: fn(AnyStatus<R>, Lasts) -> CompiledDeed<R, D>,
        place: Place<'_>,
    ) -> Result<CompiledDeed<R, D>, Invalid> {
        let turns = place.figure("turns", self.turns, FROM_1)?.map(Lasts::Turns);
        let rounds = place.figure("rounds", self.rounds, FROM_1)?.map(Lasts::Rounds);
        let lasts = turns.or(rounds).or(self.lasts).unwrap_or_default();
        let is_over = matches!(lasts, Lasts::Turns(0) | Lasts::Rounds(0));
        place.refuse(is_over, "lasts", "must be at least 1 turn or round, as in turns = 2")?;
        match (place.status::<R>(key, name)?, status) {
            (None, _) => Ok(CompiledDeed::Nothing),
            (Some(_), Some(status)) => Ok(act(*status, lasts)),
            (Some(name), None) => Err(place.error(
                key,
                format_args!(
                    "needs a strength above 0 for {name}, as in {key} = {{ {name} = 3 }}, or \"50%\" if it is a share"
                ),
            )),
        }
    }
}

/// Whether any of `keys` is written.
fn at_most_one<const N: usize>(
    keys: [(&'static str, bool); N],
    advice: &str,
    place: Place<'_>,
) -> Result<bool, Invalid> {
    let mut written = keys.into_iter().filter(|&(_, is_written)| is_written);
    match (written.next(), written.next()) {
        (Some((first, _)), Some((key, _))) => {
            Err(place.error(key, format_args!("stands beside `{first}`: {advice}")))
        }
        (first, _) => Ok(first.is_some()),
    }
}

/// `None` for a status that a patch has retired.
fn filter<R: Rules>(
    key: &'static str,
    name: &str,
    place: Place<'_>,
) -> Result<Option<StatusFilter>, Invalid> {
    let groups = [("buffs", Polarity::Buff), ("debuffs", Polarity::Debuff)];
    if let Some(&(_, polarity)) = groups.iter().find(|(word, _)| is_like(word, name)) {
        return Ok(Some(StatusFilter::All(polarity)));
    }
    let names = AnyStatus::<R>::NAMES;
    let words = names.iter().copied().chain(groups.map(|(word, _)| word));
    Ok(place
        .declared::<R>(key, name, "things to remove", words)?
        .and_then(|at| names.get(at))
        .map(|name| StatusFilter::Named(name)))
}
