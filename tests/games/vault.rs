//! The game of the stored files `tests/data/format-3/vault*`, whose data has every kind of CBOR item.
//! Those files freeze it: its names, its types and what it does must not change.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ffi::CString,
    net::Ipv4Addr,
};

use miniboss::*;
use serde::{Deserialize, Serialize, Serializer};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}
pub(crate) use stored;

stored! {
    #[allow(clippy::type_complexity, reason = "the types are what is stored")]
    pub struct Hoard {
        pub unsigned: Vec<u64>,
        pub signed: Vec<i64>,
        pub narrow: (u8, u16, u32, i8, i16, i32, bool, bool),
        pub wide: (Vec<u128>, Vec<i128>),
        pub singles: Vec<Single>,
        pub doubles: Vec<Double>,
        pub chars: [char; 4],
        pub sized: Vec<Lengths>,
        pub options: Vec<Option<Option<Option<u8>>>>,
        pub units: ((), Seal, Option<()>, Option<Option<Seal>>, Option<Loan>, [u8; 0]),
        pub pair: (Gold, Gem),
        pub tuples: (Purse, [Gold; 2], (Vec<Gem>, String), Point, Shelf),
        pub shapes: Vec<Shape>,
        pub keys: Keys,
        pub hashed: (HashMap<String, i8>, HashMap<i16, Gold>, HashSet<u32>, BTreeSet<u32>),
        #[serde(serialize_with = "uncounted_list")]
        pub uncounted_list: Vec<u16>,
        #[serde(serialize_with = "uncounted_map")]
        pub uncounted_map: BTreeMap<u8, u8>,
        pub buffered: (Vec<Tagged>, Vec<Adjacent>, Vec<Untagged>, Flat),
        pub labels: [Label; 2],
        /// It has one form in text and another in a compact format.
        pub address: Ipv4Addr,
        pub library: (Ratio, EntityId, Stats, Side, Strike, Vec<Lasts>, Vec<Outcome>),
    }

    /// One of each kind of item that has a length.
    pub struct Lengths { text: String, bytes: CString, list: Vec<()>, map: BTreeMap<u16, ()> }

    pub struct Keys {
        numbers: BTreeMap<i128, u8>,
        flags: BTreeMap<bool, char>,
        tuples: BTreeMap<(u8, Gold), u8>,
        variants: BTreeMap<Shape, u8>,
        options: BTreeMap<Option<Option<()>>, u8>,
        bytes: BTreeMap<CString, u8>,
        ratios: BTreeMap<Ratio, u8>,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub enum Shape { Unit, Newtype(Option<u8>), Plain(u8, i8), Typed(Gold, u8), Struct { side: u8 }, Empty {} }

    #[derive(Copy, Default, Eq, PartialOrd, Ord)]
    pub struct Gold(pub u32);
    pub struct Gem(pub u32);
    pub struct Seal;
    pub struct Loan(Option<u8>);
    pub struct Purse(Gold, u8, Gem);
    pub struct Point(i8, i8);

    /// It has one member too many for their types to be noted.
    #[derive(Default)]
    pub struct Shelf(
        Gold, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8,
        u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8,
    );

    #[serde(tag = "kind")]
    pub enum Tagged { Bare, Rated { rate: Ratio, pair: (Gold, Gem) } }

    #[serde(tag = "kind", content = "with")]
    pub enum Adjacent { Bare, Pair(u8, Gem) }

    #[serde(untagged)]
    pub enum Untagged { Count(i32), Word(String), Fields { depth: f64 } }

    pub struct Flat {
        floor: i8,
        #[serde(flatten)]
        label: Label,
        #[serde(flatten)]
        cases: BTreeMap<String, u8>,
    }

    pub struct Label {
        title: String,
        worn: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<char>,
    }

    /// Counts how often its threshold fires, and leaves that unchanged.
    pub struct Alarm<const PERCENT: u32> { pub rings: u32 }

    /// Announces two blows as it starts, and counts how often it has dealt them.
    pub struct Trap { pub sprung: u32 }
}

/// Floats that are equal by their bits, so that a NaN and the sign of a zero count.
macro_rules! floats {
    ($($name:ident $float:ty),*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub struct $name($float);

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.0.to_bits() == other.0.to_bits()
            }
        }
    )*};
}

floats!(Single f32, Double f64);

fn uncounted_list<S: Serializer>(items: &[u16], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(items.iter().filter(|_| true))
}

fn uncounted_map<S: Serializer>(map: &BTreeMap<u8, u8>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(map.iter().filter(|_| true))
}

fn sized(len: usize) -> Lengths {
    Lengths {
        text: "x".repeat(len),
        bytes: CString::new(vec![0xff; len]).unwrap(),
        list: vec![(); len],
        map: (0..=u16::MAX).take(len).map(|key| (key, ())).collect(),
    }
}

/// What the files start with. `longest` is the length of the longest text, bytes, list and map.
#[rustfmt::skip]
pub fn hoard(longest: usize) -> Hoard {
    let edges = [0, 23, 24, 255, 256, 65_535, 65_536, (1 << 32) - 1, 1 << 32, i64::MAX];
    let nan = (f32::from_bits(0x7fc0_0001), f64::from_bits(0xfff8 << 48));
    let shapes = vec![
        Shape::Unit, Shape::Newtype(None), Shape::Newtype(Some(1)), Shape::Plain(2, -3),
        Shape::Typed(Gold(4), 5), Shape::Struct { side: 6 }, Shape::Empty {},
    ];
    let label = |title: &str, note| Label { title: title.into(), worn: true, note };
    Hoard {
        unsigned: edges.map(|edge| edge as u64).into_iter().chain([u64::MAX]).collect(),
        signed: edges.map(|edge| -1 - edge).into(),
        narrow: (u8::MAX, u16::MAX, u32::MAX, i8::MIN, i16::MIN, i32::MIN, false, true),
        wide: (
            vec![1, u64::MAX.into(), 1 << 64, u128::MAX],
            vec![-1, -1 << 64, (-1 << 64) - 1, i128::MIN, i128::MAX],
        ),
        singles: [-0.0, 2.0, 0.1, 1e-45, f32::INFINITY, nan.0].map(Single).into(),
        doubles: [-0.0, 2.0, 0.1, 5e-324, -1e300, f64::NEG_INFINITY, nan.1].map(Double).into(),
        chars: ['\0', 'é', '龍', '🐉'],
        sized: [0, 23, 24, longest].map(sized).into(),
        options: vec![None, Some(None), Some(Some(None)), Some(Some(Some(0)))],
        units: ((), Seal, Some(()), Some(Some(Seal)), Some(Loan(None)), []),
        pair: (Gold(30), Gem(4)),
        tuples: (
            Purse(Gold(1), 2, Gem(3)), [Gold(4), Gold(5)], (vec![Gem(6)], "é\n\"".into()),
            Point(-7, 8), Shelf { 0: Gold(9), 32: 10, ..Shelf::default() },
        ),
        keys: Keys {
            numbers: [(i128::MIN, 1), (-1, 2), (300, 3)].into(),
            flags: [(false, 'n'), (true, 'y')].into(),
            tuples: [((1, Gold(2)), 3)].into(),
            variants: shapes.iter().cloned().zip(0..).collect(),
            options: [(None, 1), (Some(None), 2), (Some(Some(())), 3)].into(),
            bytes: [(c"\xfe".into(), 1)].into(),
            ratios: [(Ratio::percent(5), 1)].into(),
        },
        shapes,
        // By their bytes, their text and their value, these keys have different orders.
        hashed: (
            [("amber".into(), -1), ("tin".into(), 2), ("zinc".into(), 3)].into(),
            [(-300, Gold(1)), (-1, Gold(2)), (0, Gold(3)), (200, Gold(4))].into(),
            [1, 129, 256, 70_000].into(),
            [2, 300].into(),
        ),
        uncounted_list: vec![7, 300],
        uncounted_map: [(1, 2), (3, 4)].into(),
        buffered: (
            vec![Tagged::Bare, Tagged::Rated { rate: Ratio::percent(15), pair: (Gold(1), Gem(2)) }],
            vec![Adjacent::Bare, Adjacent::Pair(3, Gem(4))],
            vec![Untagged::Count(-5), Untagged::Word("six".into()), Untagged::Fields { depth: 7.5 }],
            Flat {
                floor: -2,
                label: label("Hall", None),
                cases: [("amber".into(), 1), ("tin".into(), 2)].into(),
            },
        ),
        labels: [label("Crown", None), label("Orb", Some('!'))],
        address: Ipv4Addr::new(192, 0, 2, 1),
        library: (
            Ratio::from_basis_points(1_250), EntityId::new(1), Stats::new(4, 3, 2, 1), Side::Enemies,
            Strike::new(9).tagged(Tags::from_bits(5)),
            vec![Lasts::Forever, Lasts::UntilNextTurn, Lasts::Turns(2), Lasts::UntilRoundEnd, Lasts::Rounds(3)],
            vec![Outcome::PartyWon, Outcome::EnemiesWon, Outcome::Draw, Outcome::Timeout, Outcome::Fled],
        ),
    }
}

impl<R: Rules, const PERCENT: u32> Controller<R> for Alarm<PERCENT> {
    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(PERCENT))
    }

    fn crossed(&mut self, _: &mut Ctx<R>) {
        self.rings += 1;
    }
}

impl<R: Rules<Telegraph = Telegraph>> Controller<R> for Trap {
    fn start(&mut self, ctx: &mut Ctx<R>) {
        if let Some(target) = ctx.target() {
            ctx.announce(Intent::new(Telegraph::Fury).at(target).strikes(6, 2));
        }
    }

    fn perform(&mut self, ctx: &mut Ctx<R>) {
        self.sprung += 1;
        ctx.deliver();
    }
}

rules! {
    pub struct Vault {
        type Effects = Effects<Shield, (), ()>;
        enum VaultMind { Player(Player), Keeper((Alarm<80>, Trap, Alarm<30>)) }
        type Data = Gold;
        type Shared = Option<Hoard>;
    }
}
