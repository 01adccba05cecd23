use crate::{
    Enrage, EnragedMiniboss, Guard, MoveTable, Player, Poison, Reflect, ReflectMiniboss, Shield,
    ShieldedMiniboss, Stun, SummonerMiniboss,
};

crate::rules! {
    /// Ready-made rules: the six stock statuses, the four minibosses, [`MoveTable`] and [`Player`].
    ///
    /// Guide: [A first battle](crate::guide::_01_first_battle).
    pub struct Stock {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard)>;

        /// The controllers of the [`Stock`] rules.
        #[non_exhaustive]
        enum StockController {
            /// A person.
            Player(Player),
            /// Opens with a shield.
            Shielded(ShieldedMiniboss),
            /// Summons adds.
            Summoner(SummonerMiniboss),
            /// Hits harder when wounded.
            Enraged(EnragedMiniboss),
            /// Returns damage.
            Reflect(ReflectMiniboss),
            /// Does what its moves say.
            Table(MoveTable<Stock>),
        }
    }
}
