//! A replay as serde sees it.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    LoadError, Replay, Savable, SaveError,
    check::Check,
    envelope::{Kind, REPLAY},
    file::Contents,
    form::BattleForm,
    hashing::variant_shapes,
    shapes::{Shape, Shapes, has_shape},
    step::{AnyStep, OldStep, ShortStep, Step, Steps, StepsOf},
    view::{List, Pair},
};
use crate::{
    Name, Rules,
    codec::{self, Edition, at_most},
    effects::{Layout, Named, status_named},
    limits::MAX_STATUSES,
};

/// What a later version of the game needs, to compare its checks with a replay's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Legend {
    /// Every status of the rules.
    #[serde(deserialize_with = "at_most::<MAX_STATUSES, _, _>")]
    statuses: Vec<Name>,
    /// Sorted.
    #[serde(deserialize_with = "shapes")]
    pub shapes: Vec<Shape>,
}

fn shapes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Shape>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct One(#[serde(deserialize_with = "codec::number")] Shape);

    let shapes: Vec<Shape> = Vec::deserialize(from)?.into_iter().map(|One(shape)| shape).collect();
    if shapes.is_sorted() { Ok(shapes) } else { Err(Error::custom("`shapes` must be sorted")) }
}

impl Legend {
    pub fn new<R: Rules>(shapes: &Shapes) -> Self {
        let statuses = R::Effects::TABLE.names().iter().map(|&name| name.into()).collect();
        Self { statuses, shapes: shapes.sorted() }
    }

    /// Whether the recording has, in `part`, a variant that the game has declared as renamed.
    pub fn has_renamed_variant<R: Rules>(&self, part: usize) -> bool {
        let mut shapes = R::RENAMED.iter().flat_map(|(old, _)| variant_shapes(old));
        shapes.any(|shape| has_shape(&self.shapes, part, shape))
    }

    /// The present and the recorded name of each status that has been renamed since.
    pub fn renamed<R: Rules>(&self) -> Vec<(&'static str, &str)> {
        let now = |then: &str| {
            Some(R::Effects::TABLE.names[status_named::<R::Effects>(then, R::RENAMES)?])
        };
        let pairs = self.statuses.iter().filter_map(|then| Some((now(then)?, &**then)));
        pairs.filter(|(now, then)| now != then).collect()
    }
}

#[derive(Serialize)]
#[serde(rename = "Replay")]
struct ReplayView<'a, Start, Steps> {
    start: Start,
    legend: &'a Option<Legend>,
    steps: Steps,
}

impl<R: Savable> Serialize for Replay<R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { start, legend, steps } = self;
        ReplayView { start, legend, steps: List(steps.iter()) }.serialize(to)
    }
}

/// How a replay is read, with `S` for a step in a format with names.
pub(super) struct ReplayForm<R: Savable, S> {
    start: BattleForm<R>,
    legend: Option<Legend>,
    steps: Steps<R>,
    step: PhantomData<S>,
}

impl<R: Savable, S> ReplayForm<R, S> {
    fn restore(self) -> Result<Replay<R>, LoadError> {
        Ok(Replay { start: self.start.restore()?, legend: self.legend, steps: self.steps })
    }
}

impl<'de, R: Savable, S: DeserializeOwned + Into<Step<R>>> Deserialize<'de> for ReplayForm<R, S> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct("Replay", &["start", "legend", "steps"], Fields(PhantomData))
    }
}

struct Fields<R, S>(PhantomData<(R, S)>);

impl<'de, R: Savable, S: DeserializeOwned + Into<Step<R>>> Visitor<'de> for Fields<R, S> {
    type Value = ReplayForm<R, S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a replay")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, bound = "S: DeserializeOwned + Into<Step<R>>")]
        struct ByName<R: Savable, S> {
            start: BattleForm<R>,
            legend: Option<Legend>,
            steps: StepsOf<R, S>,
        }

        let ByName::<R, S> { start, legend, steps } =
            ByName::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(ReplayForm { start, legend, steps: steps.0, step: PhantomData })
    }

    /// With no names, only the battle's `format` says what follows it.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| Error::missing_field("steps"))
        }
        let start: BattleForm<R> = next(&mut fields)?;
        let (legend, steps) = match start.format {
            Edition::First => (None, next::<StepsOf<R, OldStep<R>>, _>(&mut fields)?.0),
            Edition::Third => (next(&mut fields)?, next::<StepsOf<R, Step<R>>, _>(&mut fields)?.0),
        };
        Ok(ReplayForm { start, legend, steps, step: PhantomData })
    }
}

impl<'de, R: Savable> Deserialize<'de> for Replay<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let form = codec::within_battle(|| ReplayForm::<R, AnyStep<R>>::deserialize(from))?;
        form.restore().map_err(Error::custom)
    }
}

impl<R: Savable> Contents for Replay<R> {
    type Rules = R;
    type Form = ReplayForm<R, ShortStep<R>>;
    const KIND: Kind = REPLAY;

    fn written(&self) -> Result<impl Serialize, SaveError> {
        let short = |step: Step<R>| Pair::<_, _, true>(step.command, step.check.map(Check::number));
        let steps = List(self.steps.iter().map(short));
        Ok(ReplayView { start: self.start.written()?, legend: &self.legend, steps })
    }

    fn battle_in(form: &mut Self::Form) -> &mut BattleForm<R> {
        &mut form.start
    }

    fn restore(form: Self::Form) -> Result<Self, LoadError> {
        form.restore()
    }
}
