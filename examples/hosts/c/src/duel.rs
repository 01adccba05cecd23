//! What a handle holds.

use miniboss::{BattleEngine, EntityId, Prompt, Refusal};

use crate::{
    error::{DuelResult, Error},
    events::Events,
    game::Game,
    scene::Scene,
    view::DuelView,
};

/// A battle, from `duel_new` or `duel_load` until `duel_free`. One thread may use it at a time.
pub struct Duel {
    battle: BattleEngine<Game>,
    /// `None` once a panic has left the battle in mid-step.
    scene: Option<Scene>,
    #[cfg(test)]
    pub fuse: crate::tests::Fuse,
}

impl Duel {
    pub fn new(battle: BattleEngine<Game>) -> Self {
        Self {
            scene: Some(Scene::new(&battle, Events::default())),
            battle,
            #[cfg(test)]
            fuse: Default::default(),
        }
    }

    pub fn view(&self) -> Result<DuelView, Error> {
        let broken = || DuelResult::Panicked.because("an earlier panic broke this duel");
        self.scene.as_ref().map(|scene| scene.view).ok_or_else(broken)
    }

    pub fn battle(&self) -> Result<&BattleEngine<Game>, Error> {
        self.view().map(|_| &self.battle)
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.play(|battle, events| _ = battle.step(events))
    }

    pub fn choose(&mut self, entity: EntityId, serial: u64, index: usize) -> Result<(), Error> {
        let battle = self.battle()?;
        battle.check_serial(entity, serial).map_err(|refusal| {
            let result = if matches!(refusal, Refusal::Stale(_)) {
                DuelResult::Stale
            } else {
                DuelResult::NoPrompt
            };
            result.because(refusal)
        })?;
        let commands = || battle.prompt_for(entity).into_iter().flat_map(Prompt::commands);
        let command = commands().nth(index).ok_or_else(|| {
            let count = commands().count();
            DuelResult::BadIndex
                .because(format!("there is no command {index} in a list of {count}"))
        })?;
        self.play(|battle, events| {
            battle.submit(entity, command, events).expect("a listed command is legal");
        })
    }

    /// The one way to change the battle.
    pub fn play(
        &mut self,
        change: impl FnOnce(&mut BattleEngine<Game>, &mut Events),
    ) -> Result<(), Error> {
        self.view()?;
        self.scene = None;
        let mut events = Events::default();
        change(&mut self.battle, &mut events);
        self.scene = Some(Scene::new(&self.battle, events));
        Ok(())
    }
}
