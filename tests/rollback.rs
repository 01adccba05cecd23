//! A battle with player input and chance under ggrs: in its own test for desyncs, and between two
//! peers and a spectator.

#[path = "games/chaos.rs"]
mod chaos;

use std::{cell::RefCell, marker::PhantomData, rc::Rc, time::Duration};

use chaos::{Chaos, Choices, Trick};
use ggrs::{
    Config, GgrsError, GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType,
    SessionBuilder, SessionState,
};
use miniboss::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// What a player gives in one frame. Most frames have no command.
type Command = Option<Action<Chaos>>;

/// A command, padded to a fixed size. The default, all zeros, is no command.
///
/// ggrs splits a packet evenly among its players, so every input must encode to the same length.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Padded([u8; 12]);

impl From<Command> for Padded {
    fn from(command: Command) -> Self {
        let mut bytes = [0; 12];
        postcard::to_slice(&command, &mut bytes).expect("the longest command fits");
        Self(bytes)
    }
}

impl From<Padded> for Command {
    fn from(input: Padded) -> Self {
        postcard::from_bytes(&input.0).unwrap_or(None)
    }
}

/// A form in which ggrs can send a command.
trait Input:
    From<Command> + Into<Command> + Copy + Default + PartialEq + Serialize + DeserializeOwned + 'static
{
}

impl Input for Padded {}
impl Input for Command {}

struct Netcode<I>(PhantomData<I>);

impl<I: Input> Config for Netcode<I> {
    type Input = I;
    /// Repeating the last input would predict that a command is given twice.
    type InputPredictor = ggrs::PredictDefault;
    type State = BattleEngine<Chaos>;
    type Address = Address;
}

/// One machine's copy of the battle.
struct Game {
    battle: BattleEngine<Chaos>,
    /// The checksum after each frame.
    checksums: Vec<u64>,
    rollbacks: u32,
    after_load: fn(&mut Self),
}

impl Game {
    fn new(battle: BattleEngine<Chaos>) -> Self {
        Self { battle, checksums: Vec::new(), rollbacks: 0, after_load: |_| {} }
    }

    /// Plays a frame. Each player commands only its own entities.
    fn advance(&mut self, commands: &[Command]) {
        self.battle.step(&mut ());
        for (player, command) in commands.iter().enumerate() {
            let is_its = |id: &EntityId| id.number() as usize % commands.len() == player;
            let prompted = self.battle.prompts().map(Prompt::id).find(is_its);
            if let Some((entity, command)) = prompted.zip(*command) {
                // Every machine refuses an illegal command alike, and a refusal changes nothing.
                self.battle.submit(entity, command, &mut ()).ok();
            }
        }
        self.checksums.push(self.battle.checksum().unwrap());
    }

    fn obey<I: Input>(&mut self, requests: Vec<GgrsRequest<Netcode<I>>>) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.battle.checksum().unwrap();
                    cell.save(frame, Some(self.battle.clone()), Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.battle.clone_from(&cell.data().unwrap());
                    self.checksums.truncate(frame as usize);
                    self.rollbacks += 1;
                    (self.after_load)(self);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let commands: Vec<_> = inputs.iter().map(|&(input, _)| input.into()).collect();
                    self.advance(&commands);
                }
            }
        }
    }
}

/// The bug of a game that does not restore its generator.
fn lose_the_generator(game: &mut Game) {
    game.battle.reseed(Luck::Seed(game.rollbacks.into()));
}

fn random_command(choices: &mut Choices) -> Command {
    (choices.below(3) == 0).then(|| choices.command())
}

#[test]
fn padding_holds_the_longest_command_and_reads_nonsense_as_none() {
    let longest = Some(Action::Skill(Trick(u32::MAX, EntityId::new(u32::MAX))));
    assert_eq!(Command::from(Padded::from(longest)), longest);
    assert!(Padded::from(None) == Padded::default());
    assert_eq!(Command::from(Padded([0xff; 12])), None);
}

/// Plays to the end, rolling back seven frames on every frame. Returns the number of rollbacks.
fn sync_test(seed: u64, after_load: fn(&mut Game)) -> Result<u32, GgrsError> {
    let mut session = SessionBuilder::<Netcode<Padded>>::new()
        .with_num_players(1)?
        .with_check_distance(7)
        .start_synctest_session()?;
    let mut choices = Choices(seed);
    let mut game = Game { after_load, ..Game::new(choices.battle()) };
    while game.battle.outcome().is_none() {
        session.add_local_input(0, random_command(&mut choices).into())?;
        game.obey(session.advance_frame()?);
    }
    Ok(game.rollbacks)
}

#[test]
fn rolling_back_on_every_frame_never_desyncs() {
    let rollbacks: u32 = (0..12).map(|seed| sync_test(seed, |_| {}).unwrap()).sum();
    assert!(rollbacks > 300, "{rollbacks}");
}

#[test]
fn the_sync_test_notices_a_generator_that_is_not_restored() {
    let mut results = (0..12).map(|seed| sync_test(seed, lose_the_generator));
    assert!(results.any(|result| matches!(result, Err(GgrsError::MismatchedChecksum { .. }))));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Address {
    /// The peer with two players.
    Couch,
    /// The peer with one, which also feeds the spectator.
    Solo,
    Spectator,
}

/// Where each player sits. Player `n` commands hero `n`.
const SEATS: [Address; 3] = [Address::Couch, Address::Couch, Address::Solo];
/// The ticks that a message takes. In a tick, each machine tries to play one frame.
const DELAY: u32 = 3;
/// The frames that are compared.
const FRAMES: usize = 400;

/// Messages on their way. Its time is counted in ticks, so a slow machine changes nothing.
#[derive(Default)]
struct Network {
    tick: u32,
    packets: Vec<Packet>,
}

struct Packet {
    from: Address,
    to: Address,
    due: u32,
    message: Message,
}

struct Socket(Address, Rc<RefCell<Network>>);

impl NonBlockingSocket<Address> for Socket {
    fn send_to(&mut self, message: &Message, &to: &Address) {
        let mut network = self.1.borrow_mut();
        let due = network.tick + DELAY;
        network.packets.push(Packet { from: self.0, to, due, message: message.clone() });
    }

    fn receive_all_messages(&mut self) -> Vec<(Address, Message)> {
        let Network { tick, packets } = &mut *self.1.borrow_mut();
        let arrived = packets.extract_if(.., |packet| packet.to == self.0 && packet.due <= *tick);
        arrived.map(|packet| (packet.from, packet.message)).collect()
    }
}

fn builder<I: Input>() -> SessionBuilder<Netcode<I>> {
    // ggrs times a silence by the real clock, and must not take a paused test for a lost peer.
    let never = Duration::from_secs(24 * 60 * 60);
    SessionBuilder::new()
        .with_num_players(SEATS.len())
        .unwrap()
        .with_disconnect_timeout(never)
        .with_disconnect_notify_delay(never)
}

fn peer<I: Input>(socket: Socket) -> Result<P2PSession<Netcode<I>>, GgrsError> {
    let mut builder = builder();
    for (player, seat) in SEATS.into_iter().enumerate() {
        let kind = if seat == socket.0 { PlayerType::Local } else { PlayerType::Remote(seat) };
        builder = builder.add_player(kind, player)?;
    }
    if socket.0 == Address::Solo {
        builder = builder.add_player(PlayerType::Spectator(Address::Spectator), SEATS.len())?;
    }
    builder.start_p2p_session(socket)
}

/// A battle of three players, and what each of them gives in each frame.
struct Match {
    start: BattleEngine<Chaos>,
    script: Vec<[Command; 3]>,
}

impl Match {
    fn new(seed: u64) -> Self {
        let hero = |spd| Spawn::new("Hero", Stats::new(150, 20, 3, spd)).controller(Player);
        let setup =
            Setup::new(Chaos, [12, 10, 7].map(hero), [shielded_miniboss(), enraged_miniboss()]);
        let start = setup.seed(seed).spread(Ratio::percent(30)).no_fleeing().start().unwrap();
        let choices = &mut Choices(seed);
        // Past `FRAMES`, the peers play on until every earlier input has reached everyone.
        let frames = 0..FRAMES + 10 * DELAY as usize;
        Self { start, script: frames.map(|_| SEATS.map(|_| random_command(choices))).collect() }
    }

    /// The checksums on one machine, with no network.
    fn play_offline(&self) -> Vec<u64> {
        let mut game = Game::new(self.start.clone());
        self.script[..FRAMES].iter().for_each(|commands| game.advance(commands));
        assert!(game.battle.round() > 3, "the players hardly played");
        game.checksums
    }

    /// Returns the games of the couch, the solo peer and the spectator.
    fn play_online<I: Input>(&self, after_load: fn(&mut Game)) -> Result<[Game; 3], GgrsError> {
        let network = Rc::new(RefCell::new(Network::default()));
        let socket = |address| Socket(address, network.clone());
        let mut peers = [peer::<I>(socket(Address::Couch))?, peer(socket(Address::Solo))?];
        let mut spectator =
            builder::<I>().start_spectator_session(Address::Solo, socket(Address::Spectator));

        for _ in 0..20 * DELAY {
            network.borrow_mut().tick += 1;
            peers.iter_mut().for_each(P2PSession::poll_remote_clients);
            spectator.poll_remote_clients();
        }
        assert!(peers.iter().all(|peer| peer.current_state() == SessionState::Running));

        let mut games = [(); 3].map(|()| Game { after_load, ..Game::new(self.start.clone()) });
        for _ in &self.script {
            network.borrow_mut().tick += 1;
            for (peer, game) in peers.iter_mut().zip(&mut games) {
                let commands = self.script[peer.current_frame() as usize];
                for player in peer.local_player_handles() {
                    peer.add_local_input(player, commands[player].into())?;
                }
                game.obey(peer.advance_frame()?);
            }
            match spectator.advance_frame() {
                Err(GgrsError::PredictionThreshold) => {} // The next inputs have yet to arrive.
                requests => games[2].obey(requests?),
            }
        }
        Ok(games)
    }
}

#[test]
fn two_peers_and_a_spectator_agree_with_offline_play_on_every_frame() {
    for seed in 0..4 {
        let played = Match::new(seed);
        let (offline, games) =
            (played.play_offline(), played.play_online::<Padded>(|_| {}).unwrap());
        for game in &games {
            assert_eq!(game.checksums.get(..FRAMES), Some(&offline[..]), "seed {seed}");
        }
        let [couch, solo, spectator] = games.map(|game| game.rollbacks);
        assert!(couch > 50 && solo > 50 && spectator == 0, "{couch}, {solo}, {spectator}");
    }
}

#[test]
fn peers_that_do_not_restore_the_generator_go_astray() {
    let played = Match::new(0);
    let offline = played.play_offline();
    let games = played.play_online::<Padded>(lose_the_generator).unwrap();
    assert_eq!(games.map(|game| game.checksums[..FRAMES] == offline), [false, false, true]);
}

/// If this fails, ggrs has learnt to send such inputs, and the padding can go.
#[test]
fn an_input_that_varies_in_size_freezes_the_peers_and_the_spectator() {
    let games = Match::new(0).play_online::<Command>(|_| {}).unwrap();
    let frames = games.map(|game| game.checksums.len());
    assert!(frames.iter().all(|&frames| frames < 30), "{frames:?}");
}
