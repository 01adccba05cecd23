//! A replay as serde sees it.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    Replay,
    check::{Check, Shape, Shapes, has_shape},
    entry::{AnyEntry, EntriesOf, OldEntry, ReplayEntries, ReplayEntry, ShortEntry},
    hashing::variant_shapes,
};
use crate::{
    Name, Rules,
    codec::{self, List, Pair, Version, at_most},
    effects::{HasRenames, Layout, status_named},
    limits::MAX_STATUSES,
    save::{
        LoadError, Savable, SaveError,
        file::{Contents, FileKind, REPLAY},
        read::BattleForm,
    },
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
struct ReplayRef<'a, Start, Entries> {
    start: Start,
    legend: &'a Option<Legend>,
    #[serde(rename = "steps")]
    entries: Entries,
}

impl<R: Savable> Serialize for Replay<R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { start, legend, entries } = self;
        ReplayRef { start, legend, entries: List(entries.iter()) }.serialize(to)
    }
}

/// How a replay is read. `S` is the form of an entry in a format with names.
pub(in crate::save) struct ReplayForm<R: Savable, S> {
    start: BattleForm<R>,
    legend: Option<Legend>,
    entries: ReplayEntries<R>,
    entry: PhantomData<S>,
}

impl<R: Savable, S> ReplayForm<R, S> {
    fn restore(self) -> Result<Replay<R>, LoadError> {
        Ok(Replay { start: self.start.restore()?, legend: self.legend, entries: self.entries })
    }
}

impl<'de, R: Savable, S: DeserializeOwned + Into<ReplayEntry<R>>> Deserialize<'de>
    for ReplayForm<R, S>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct("Replay", &["start", "legend", "steps"], Fields(PhantomData))
    }
}

struct Fields<R, S>(PhantomData<(R, S)>);

impl<'de, R: Savable, S: DeserializeOwned + Into<ReplayEntry<R>>> Visitor<'de> for Fields<R, S> {
    type Value = ReplayForm<R, S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a replay")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, bound = "S: DeserializeOwned + Into<ReplayEntry<R>>")]
        struct ByName<R: Savable, S> {
            start: BattleForm<R>,
            legend: Option<Legend>,
            #[serde(rename = "steps")]
            entries: EntriesOf<R, S>,
        }

        let ByName::<R, S> { start, legend, entries } =
            ByName::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(ReplayForm { start, legend, entries: entries.0, entry: PhantomData })
    }

    /// With no names, only the battle's `format` says what follows it.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| Error::missing_field("steps"))
        }
        let start: BattleForm<R> = next(&mut fields)?;
        let (legend, entries) = match start.format {
            Version::First => (None, next::<EntriesOf<R, OldEntry<R>>, _>(&mut fields)?.0),
            Version::Third => {
                (next(&mut fields)?, next::<EntriesOf<R, ReplayEntry<R>>, _>(&mut fields)?.0)
            }
        };
        Ok(ReplayForm { start, legend, entries, entry: PhantomData })
    }
}

impl<'de, R: Savable> Deserialize<'de> for Replay<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let form =
            codec::with_unknown_encoding(|| ReplayForm::<R, AnyEntry<R>>::deserialize(from))?;
        form.restore().map_err(Error::custom)
    }
}

impl<R: Savable> Contents for Replay<R> {
    type Rules = R;
    type Form = ReplayForm<R, ShortEntry<R>>;
    const KIND: FileKind = REPLAY;

    fn written(&self) -> Result<impl Serialize, SaveError> {
        let short = |entry: ReplayEntry<R>| {
            Pair::<_, _, true>(entry.command, entry.check.map(Check::number))
        };
        let entries = List(self.entries.iter().map(short));
        Ok(ReplayRef { start: self.start.written()?, legend: &self.legend, entries })
    }

    fn battle_in(form: &mut Self::Form) -> &mut BattleForm<R> {
        &mut form.start
    }

    fn restore(form: Self::Form) -> Result<Self, LoadError> {
        form.restore()
    }
}
