//! A game's own values, and what the type notes let a patched game do with them.

use miniboss::*;
use serde::{Deserialize, Serialize};

use super::{file, load};
use crate::vault::{Alarm, Gem, Gold, Trap, Vault, hoard};

const THIEF: EntityId = EntityId::new(0);
const KEEPER: EntityId = EntityId::new(1);

#[test]
fn every_kind_of_value_opens_and_saves_again() {
    let replayed = Replay::<Vault>::load(&file("vault.replay")).unwrap().play(&mut ()).unwrap();
    for (battle, longest) in
        [(load("vault.save"), 256), (load("vault-long.save"), 65_536), (replayed, 256)]
    {
        let again = BattleEngine::<Vault>::load(&battle.save().unwrap()).unwrap();
        let expected = Some(hoard(longest));
        // `assert_eq!` would print megabytes.
        assert!(*battle.shared() == expected && *again.shared() == expected, "{longest}");
        assert_eq!(battle.entity(THIEF).unwrap().data(), &Gold(12));
    }
}

/// What is left of the hoard after a patch, which has also turned its pair round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Remains {
    pair: (Gem, Gold),
    labels: [Label; 2],
}

/// It has lost the field `worn`. Where `note` was skipped, only the notes show that this is no rename.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Label {
    title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<char>,
}

rules! {
    struct Patched {
        type Effects = Effects<Shield, (), ()>;
        enum Mind { Player(Player), Keeper((Trap, Alarm<30>, Alarm<80>)) }
        type Data = Gold;
        type Shared = Option<Remains>;
    }
}

#[test]
fn a_patched_game_reads_tuples_by_type_and_knows_which_fields_were_skipped() {
    let label = |title: &str, note| Label { title: title.into(), note };
    let labels = [label("Crown", None), label("Orb", Some('!'))];
    let expected = Some(Remains { pair: (Gem(4), Gold(30)), labels });
    assert_eq!(load::<Patched>("vault.save").shared(), &expected);
}

#[test]
fn reordered_mechanics_keep_their_state_their_claim_and_their_fired_threshold() {
    let counts = |battle: &Battle<Patched>| match battle.entity(KEEPER).unwrap().controller() {
        Some(Mind::Keeper((trap, low, high))) => (trap.sprung, low.rings, high.rings),
        other => panic!("{other:?}"),
    };
    let mut battle = load::<Patched>("vault.save");
    assert_eq!(counts(&battle), (0, 7, 1));
    for _ in 0..2 {
        battle.run(&mut ());
        battle.submit(THIEF, Action::Attack(KEEPER), &mut ()).unwrap();
    }
    assert_eq!((battle.entity(KEEPER).unwrap().hp(), counts(&battle)), (30, (1, 8, 1)));
}
