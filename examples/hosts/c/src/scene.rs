//! Turning a battle as it stands into a view.

use std::ptr;

use miniboss::*;

use crate::{
    events::Events,
    game::{Game, Spell},
    store::Store,
    view::*,
};

/// A view, and the memory that it points into.
pub struct Scene {
    pub view: DuelView,
    _store: Store,
}

impl Scene {
    pub fn new(battle: &BattleEngine<Game>, Events { list, mut store }: Events) -> Self {
        let entities = battle.entities().map(|one| entity(one, battle, &mut store)).collect();
        let prompts = battle.prompts().map(|open| prompt(open, battle, &mut store)).collect();

        let (events, event_count) = store.list(list);
        let (entities, entity_count) = store.list(entities);
        let (prompts, prompt_count) = store.list(prompts);
        let view = DuelView {
            state: state(battle.progress()),
            round: battle.round(),
            events,
            event_count,
            entities,
            entity_count,
            prompts,
            prompt_count,
        };
        Self { view, _store: store }
    }
}

fn state(progress: Progress) -> DuelState {
    match progress {
        Progress::Ongoing => DuelState::Ongoing,
        Progress::Prompt => DuelState::Prompt,
        Progress::Over(Outcome::PartyWon) => DuelState::Won,
        Progress::Over(Outcome::EnemiesWon) => DuelState::Lost,
        Progress::Over(Outcome::Draw) => DuelState::Draw,
        Progress::Over(Outcome::Timeout) => DuelState::Timeout,
        Progress::Over(Outcome::Fled) => DuelState::Fled,
        Progress::Over(new) => unreachable!("the outcome {new:?} has no `DuelState`"),
    }
}

pub fn who(entity: Option<&Entity<Game>>, store: &mut Store) -> DuelWho {
    let (id, name) = entity.map_or((DUEL_NOBODY, ""), |one| (one.id().number(), one.name()));
    DuelWho { id, name: store.text(name) }
}

fn entity(entity: &Entity<Game>, battle: &Battle<Game>, store: &mut Store) -> DuelEntity {
    let statuses = entity.statuses().map(|held| status(held, store)).collect();
    let (statuses, status_count) = store.list(statuses);
    let intent = entity.intent().map(|announced| intent(announced, battle, store));
    DuelEntity {
        who: who(Some(entity), store),
        side: match entity.side() {
            Side::Party => DuelSide::Party,
            Side::Enemies => DuelSide::Enemies,
        },
        presence: match entity.presence() {
            Presence::Up => DuelPresence::Up,
            Presence::Fallen => DuelPresence::Fallen,
            _ => DuelPresence::Away,
        },
        hp: entity.hp(),
        max_hp: entity.max_hp(),
        statuses,
        status_count,
        intent: intent.map_or(ptr::null(), |intent| store.list(vec![intent]).0),
    }
}

fn status(status: StatusInfo, store: &mut Store) -> DuelStatus {
    DuelStatus {
        key: store.text(status.name),
        strength: status.strength,
        turns: if let Lasts::Turns(turns) = status.lasts { turns } else { 0 },
        text: store.text(status),
    }
}

fn intent(intent: Intent<Game>, battle: &Battle<Game>, store: &mut Store) -> DuelIntent {
    DuelIntent {
        key: store.text(intent.telegraph.key()),
        text: store.text(intent.telegraph),
        target: who(intent.target.and_then(|id| battle.entity(id)), store),
        power: intent.strike.power,
        blows: intent.times,
    }
}

fn prompt(prompt: Prompt<Game>, battle: &Battle<Game>, store: &mut Store) -> DuelPrompt {
    let commands = prompt.commands().map(|action| command(action, battle, store)).collect();
    let (commands, command_count) = store.list(commands);
    DuelPrompt {
        who: who(Some(prompt.entity()), store),
        serial: prompt.serial(),
        commands,
        command_count,
    }
}

fn command(action: Action<Game>, battle: &Battle<Game>, store: &mut Store) -> DuelCommand {
    let (key, target) = describe_action(action);
    DuelCommand {
        key: store.text(key),
        target: who(target.and_then(|id| battle.entity(id)), store),
    }
}

/// An action's key and target.
pub fn describe_action(action: Action<Game>) -> (String, Option<EntityId>) {
    match action {
        Action::Attack(target) => ("Attack".into(), Some(target)),
        Action::Skill(spell @ Spell::Heal(target)) => (spell.to_string(), Some(target)),
        Action::Skill(spell @ Spell::Quake) => (spell.to_string(), None),
        untargeted => (format!("{untargeted:?}"), None),
    }
}
