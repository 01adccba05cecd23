//! The stages that a [`Hit`](crate::Hit) goes through, as types.
//!
//! ```text
//! Hit::new ─▶ Raw ─multiply─▶ Multiplied ─mitigate─▶ Mitigated
//!                                                        │ absorb
//! DamageEvent ◀─reflect─ Landed ◀─land─ Absorbed ◀───────┘
//! ```

macro_rules! stages {
    ($($(#[$doc:meta])* $stage:ident, $ready:ident, $message:literal;)*) => {
        $($(#[$doc])* #[derive(Debug)] pub enum $stage {})*

        /// One trait for each stage's method, to give a hit at any other stage a clear error.
        pub(super) mod ready {$(
            #[diagnostic::on_unimplemented(
                message = $message,
                label = "out of order",
                note = "a hit runs `multiply`, `mitigate`, `absorb`, `land` and `reflect`, once each and in that order"
            )]
            pub trait $ready {}

            #[diagnostic::do_not_recommend]
            impl $ready for super::$stage {}
        )*}
    };
}

stages! {
    /// No stage has run.
    Raw, ToMultiply, "cannot multiply a hit that is `{Self}`: only a new hit is multiplied";
    /// The attacker's statuses have changed the attack.
    Multiplied, ToMitigate, "cannot mitigate a hit that is `{Self}`: `mitigate` comes right after `multiply`";
    /// Defence has turned the attack into damage.
    Mitigated, ToAbsorb, "cannot absorb a hit that is `{Self}`: `absorb` comes right after `mitigate`";
    /// The defender's shields have taken their part.
    Absorbed, ToLand, "cannot land a hit that is `{Self}`: `land` comes right after `absorb`";
    /// The defender has lost HP.
    Landed, ToReflect, "cannot reflect a hit that is `{Self}`: it must land first";
}
