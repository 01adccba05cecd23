//! The one holder of the battle. Teams, moves and HP are open, and the secrets are the dice and
//! the rival's plan or replacement. A view drops those, and no event tells of them ahead of time.

use miniboss::*;
use serde::{Deserialize, Serialize};

use crate::{Result, game::Game};

/// All that a client ever gets: a saved view, and as JSON the events since its last update.
#[derive(PartialEq)]
pub struct Update {
    pub view: Vec<u8>,
    pub events: Vec<u8>,
}

/// All that a client ever sends.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Command {
    pub entity: EntityId,
    pub serial: u64,
    pub action: Action<Game>,
}

#[derive(Clone)]
pub struct Server {
    battle: BattleEngine<Game>,
    outboxes: (Vec<Event<Game>>, Vec<Event<Game>>),
}

impl Server {
    pub fn start(setup: Setup<Game>) -> Result<Self> {
        let mut server = Self { battle: setup.start()?, outboxes: Default::default() };
        server.battle.run(&mut server.outboxes);
        Ok(server)
    }

    pub fn update(&mut self, side: Side) -> Result<Update> {
        let outbox = if side == Side::Party { &mut self.outboxes.0 } else { &mut self.outboxes.1 };
        let events = serde_json::to_vec(&std::mem::take(outbox))?;
        // The client can read the view's seed, so that is a constant.
        Ok(Update { view: self.battle.view(side, 0).save()?, events })
    }

    /// `from` is the side whose connection it came by. A refusal changes nothing.
    pub fn receive(&mut self, from: Side, command: Command) -> Result<()> {
        // The owner first: any other refusal could tell whether the rival has answered.
        let owned = self.battle.entity(command.entity).filter(|one| one.side() == from);
        owned.ok_or("that monster is not yours")?;
        self.battle.check_serial(command.entity, command.serial)?;
        self.battle.submit(command.entity, command.action, &mut self.outboxes)?;
        self.battle.run(&mut self.outboxes);
        Ok(())
    }
}

#[test]
fn an_update_depends_on_neither_the_dice_nor_the_rivals_plan_or_replacement() -> Result<()> {
    let rosters = [crate::roster::SHIPPED, include_bytes!("double_fall.toml")];
    for (roster, first) in rosters.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let start = |seed| Server::start(crate::roster::parse(roster)?.seed(seed));
        let mut server = start(0)?;
        assert!(server.clone().update(Side::Party)? == start(1)?.update(Side::Party)?);
        while let Some(prompt) = server.battle.clone().prompts().take(first + 1).last() {
            let (entity, serial, side) = (prompt.id(), prompt.serial(), prompt.entity().side());
            let (rival, is_last) = (side.opposite(), server.battle.prompts().count() == 1);
            for command in prompt.commands().map(|action| Command { entity, serial, action }) {
                let mut copy = server.clone();
                assert!(copy.receive(rival, command).is_err());
                assert!(copy.receive(side, Command { serial: u64::MAX, ..command }).is_err());
                copy.receive(side, command)?;
                assert!(is_last || copy.update(rival)? == server.clone().update(rival)?);
            }
            server.receive(side, Command { entity, serial, action: prompt.default_action() })?;
        }
    }
    Ok(())
}
