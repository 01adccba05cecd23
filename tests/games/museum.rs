//! The game of the stored files `tests/data/format-2/values.*`, whose data has every kind of CBOR item.

use std::{collections::BTreeMap, ffi::CString};

use miniboss::*;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exhibits {
    pub singles: Vec<f32>,
    pub doubles: Vec<f64>,
    pub unsigned: Vec<u128>,
    pub signed: Vec<i128>,
    pub bytes: CString,
    pub nested: Vec<Option<Option<Option<u8>>>>,
    pub units: Vec<Option<()>>,
    #[serde(serialize_with = "uncounted")]
    pub uncounted: Vec<u16>,
    pub pair: (Plaque, Ratio),
    pub hall: Hall,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_loan: Option<char>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plaque;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hall {
    pub floor: i8,
    /// Not in the order of their lengths, which is that of their bytes.
    #[serde(flatten)]
    pub cases: BTreeMap<String, u8>,
}

fn uncounted<S: Serializer>(items: &[u16], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(items.iter().filter(|_| true))
}

pub fn exhibits() -> Exhibits {
    Exhibits {
        singles: vec![0.0, 1.5, 0.1, f32::MIN_POSITIVE, f32::INFINITY],
        doubles: vec![1.5, 0.1, -1e300, f64::NEG_INFINITY],
        unsigned: vec![0, 24, 1 << 32, u64::MAX.into(), 1 << 64, u128::MAX],
        signed: vec![-1, -25, i64::MIN.into(), -1 << 64, (-1 << 64) - 1, i128::MIN],
        bytes: c"\xff raw".into(),
        nested: vec![None, Some(None), Some(Some(None)), Some(Some(Some(0)))],
        units: vec![None, Some(())],
        uncounted: vec![7, 300],
        pair: (Plaque, Ratio::from_basis_points(1_250)),
        hall: Hall { floor: -2, cases: [("amber".into(), 1), ("tin".into(), 2)].into() },
        on_loan: None,
    }
}

/// Adds an exhibit in each of its turns.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curator;

impl Controller<Museum> for Curator {
    fn act(&mut self, ctx: &mut Ctx<Museum>) -> Choice<Museum> {
        let round = ctx.round();
        ctx.shared_mut().doubles.push(f64::from(round) / 3.0);
        Choice::Defer
    }
}

rules! {
    pub struct Museum {
        type Effects = Effects<(), Reflect, ()>;
        enum Staff { Player(Player), Keeper((Curator, ReflectMiniboss)) }
        type Shared = Exhibits;
    }
}
